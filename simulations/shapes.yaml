# yaml-language-server: $schema=experiment.schema.json
title: "Eleven shapes: a toy for watching Cobweb learn"
stimuli:
  features:
    shape: [circle, square, triangle]
    color: [blue, orange, green]
    size: [small, large]
  # In this order all four operators occur, whatever the seed: create on trial 3, insert on trial 4, merge
  # on trials 5 and 10, and split on trials 7 and 11.
  items:
    - {id: 1, code: [square, blue, large]}
    - {id: 2, code: [square, orange, large]}
    - {id: 3, code: [triangle, blue, small]}
    - {id: 4, code: [circle, green, small]}
    - {id: 5, code: [square, orange, large]}
    - {id: 6, code: [circle, green, large]}
    - {id: 7, code: [triangle, orange, small]}
    - {id: 8, code: [circle, blue, small]}
    - {id: 9, code: [circle, blue, large]}
    - {id: 10, code: [triangle, green, small]}
    - {id: 11, code: [triangle, blue, large]}
participants: 4
seed: 0
models:
  cobweb: {alpha: 0.1}
schedule:
  - observe: learning
    order: listed
  - test: guess the color
    ask: color
comparisons:
  the color, from shape and size:
    measure: p_correct
    by: item
  familiarity:
    measure: familiarity
    by: item
