# yaml-language-server: $schema=stimuli.schema.json
title: Medin & Schaffer (1978), Experiment 4
source: Medin & Schaffer (1978). Context theory of classification learning. Psychological Review, 85, 207-238
features:
  color: [0, 1]
  form: [0, 1]
  size: [0, 1]
  number: [0, 1]
categories: [A, B]
tags: [role, neighbours]  # neighbours: the old items that differ from it on one feature
# A transfer item's category is only the direction in which the paper scores it. Train on `role: old`.
items:
  - {id: 2, code: 0110, category: A, role: old, neighbours: 4}
  - {id: 4, code: 1110, category: A, role: old, neighbours: 2}
  - {id: 5, code: 0111, category: A, role: old, neighbours: 2}
  - {id: 7, code: 1010, category: A, role: old, neighbours: 4}
  - {id: 13, code: 1101, category: A, role: old, neighbours: 1}
  - {id: 15, code: 1011, category: A, role: old, neighbours: 3}
  - {id: 1, code: 1001, category: B, role: old, neighbours: 3}
  - {id: 3, code: 1000, category: B, role: old, neighbours: 2}
  - {id: 8, code: 0010, category: B, role: old, neighbours: 3}
  - {id: 11, code: 0011, category: B, role: old, neighbours: 3}
  - {id: 16, code: 0100, category: B, role: old, neighbours: 1}
  - {id: 6, code: 1111, category: A, role: transfer, neighbours: 4}
  - {id: 9, code: 0101, category: A, role: transfer, neighbours: 3}
  - {id: 10, code: 0000, category: B, role: transfer, neighbours: 3}
  - {id: 12, code: 1100, category: A, role: transfer, neighbours: 4}
  - {id: 14, code: 0001, category: B, role: transfer, neighbours: 2}
