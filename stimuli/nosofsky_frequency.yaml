# yaml-language-server: $schema=stimuli.schema.json
title: Nosofsky (1988), Experiment 1
source: >-
  Nosofsky (1988). Similarity, frequency, and category representations.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 14, 54-65
# Twelve Munsell colours, at the coordinates of Nosofsky's (1987) scaling solution as archived in catlearn.
features:
  saturation: numeric
  brightness: numeric
categories: [1, 2]
tags: [E2, E7]  # its frequency in that condition
items:
  - {id: 1, code: [-2.543, 2.641], category: 1}
  - {id: 2, code: [0.943, 4.341], category: 2, E2: 5}
  - {id: 3, code: [-1.092, 1.848], category: 2}
  - {id: 4, code: [1.558, 2.902], category: 2}
  - {id: 5, code: [-2.258, 0.43], category: 1}
  - {id: 6, code: [0.194, 0.572], category: 2}
  - {id: 7, code: [2.806, 0.202], category: 2, E7: 5}
  - {id: 8, code: [-1.177, -1.038], category: 1}
  - {id: 9, code: [1.543, -1.04], category: 2}
  - {id: 10, code: [-2.775, -3.149], category: 1}
  - {id: 11, code: [0.528, -3.766], category: 1}
  - {id: 12, code: [1.709, -3.773], category: 1}
