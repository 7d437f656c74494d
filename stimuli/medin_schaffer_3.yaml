# yaml-language-server: $schema=stimuli.schema.json
title: Medin & Schaffer (1978), Experiment 3
source: Medin & Schaffer (1978). Context theory of classification learning. Psychological Review, 85, 207-238
features:
  eye_height: [0, 1]
  eye_separation: [0, 1]
  nose_length: [0, 1]
  mouth_height: [0, 1]
categories: [A, B]
tags: [role]
# A transfer item's category is only the direction in which the paper scores it. Train on `role: old`.
items:
  - {id: 4, code: 1110, category: A, role: old}
  - {id: 7, code: 1010, category: A, role: old}
  - {id: 15, code: 1011, category: A, role: old}
  - {id: 13, code: 1101, category: A, role: old}
  - {id: 5, code: 0111, category: A, role: old}
  - {id: 12, code: 1100, category: B, role: old}
  - {id: 2, code: 0110, category: B, role: old}
  - {id: 14, code: 0001, category: B, role: old}
  - {id: 10, code: 0000, category: B, role: old}
  - {id: 1, code: 1001, category: A, role: transfer}
  - {id: 6, code: 1111, category: A, role: transfer}
  - {id: 9, code: 0101, category: A, role: transfer}
  - {id: 11, code: 0011, category: A, role: transfer}
  - {id: 3, code: 1000, category: B, role: transfer}
  - {id: 8, code: 0010, category: B, role: transfer}
  - {id: 16, code: 0100, category: B, role: transfer}
