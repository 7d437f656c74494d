# yaml-language-server: $schema=stimuli.schema.json
title: Murphy & Smith (1982), Experiment 1
source: >-
  Murphy & Smith (1982). Basic-level superiority in picture categorization.
  Journal of Verbal Learning and Verbal Behavior, 21, 1-20
# The coding is that of Corter & Gluck (1992), Psychological Bulletin, 111, 291-303. People saw nonsense names.
features:
  handle: [1, 2, 3, 4, 5]
  shaft: [1, 2, 3, 4, 5]
  head: [1, 2, 3, 4, 5, 6]
  size: [1, 2]
categories:
  [pounder, cutter, hammer, brick, knife, pizza_cutter,
   hammer_1, hammer_2, brick_1, brick_2, knife_1, knife_2, pizza_cutter_1, pizza_cutter_2]
tags: [superordinate, basic, subordinate]
# `answers` says how a name is related to the picture. One name stands for each relation at each level.
items:
  - &hammer_1
    id: 1
    code: 1111
    superordinate: pounder
    basic: hammer
    subordinate: hammer_1
    answers:
      member: [pounder, hammer, hammer_1]
      same_basic: hammer_2
      same_superordinate: [brick, brick_1]
      unrelated: [cutter, knife, knife_1]
  - {<<: *hammer_1, id: 2, code: 1112}
  - &hammer_2
    id: 3
    code: 1121
    superordinate: pounder
    basic: hammer
    subordinate: hammer_2
    answers:
      member: [pounder, hammer, hammer_2]
      same_basic: hammer_1
      same_superordinate: [brick, brick_2]
      unrelated: [cutter, knife, knife_2]
  - {<<: *hammer_2, id: 4, code: 1122}
  - &brick_1
    id: 5
    code: 2231
    superordinate: pounder
    basic: brick
    subordinate: brick_1
    answers:
      member: [pounder, brick, brick_1]
      same_basic: brick_2
      same_superordinate: [hammer, hammer_1]
      unrelated: [cutter, pizza_cutter, pizza_cutter_1]
  - {<<: *brick_1, id: 6, code: 2232}
  - &brick_2
    id: 7
    code: 3231
    superordinate: pounder
    basic: brick
    subordinate: brick_2
    answers:
      member: [pounder, brick, brick_2]
      same_basic: brick_1
      same_superordinate: [hammer, hammer_2]
      unrelated: [cutter, pizza_cutter, pizza_cutter_2]
  - {<<: *brick_2, id: 8, code: 3232}
  - &knife_1
    id: 9
    code: 4341
    superordinate: cutter
    basic: knife
    subordinate: knife_1
    answers:
      member: [cutter, knife, knife_1]
      same_basic: knife_2
      same_superordinate: [pizza_cutter, pizza_cutter_1]
      unrelated: [pounder, hammer, hammer_1]
  - {<<: *knife_1, id: 10, code: 4342}
  - &knife_2
    id: 11
    code: 4351
    superordinate: cutter
    basic: knife
    subordinate: knife_2
    answers:
      member: [cutter, knife, knife_2]
      same_basic: knife_1
      same_superordinate: [pizza_cutter, pizza_cutter_2]
      unrelated: [pounder, hammer, hammer_2]
  - {<<: *knife_2, id: 12, code: 4352}
  - &pizza_cutter_1
    id: 13
    code: 5461
    superordinate: cutter
    basic: pizza_cutter
    subordinate: pizza_cutter_1
    answers:
      member: [cutter, pizza_cutter, pizza_cutter_1]
      same_basic: pizza_cutter_2
      same_superordinate: [knife, knife_1]
      unrelated: [pounder, brick, brick_1]
  - {<<: *pizza_cutter_1, id: 14, code: 5462}
  - &pizza_cutter_2
    id: 15
    code: 5561
    superordinate: cutter
    basic: pizza_cutter
    subordinate: pizza_cutter_2
    answers:
      member: [cutter, pizza_cutter, pizza_cutter_2]
      same_basic: pizza_cutter_1
      same_superordinate: [knife, knife_2]
      unrelated: [pounder, brick, brick_2]
  - {<<: *pizza_cutter_2, id: 16, code: 5562}
