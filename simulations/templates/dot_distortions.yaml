# yaml-language-server: $schema=../experiment.schema.json
# A template, with no human data: its stimuli are made up, and its effects are claims to test.
title: "Dot distortions (a template, with no human data)"
source: After the method of Posner & Keele (1968), with Gaussian noise in place of their grid of moves
stimuli:
  features:  # nine dots
    {x1: numeric, y1: numeric, x2: numeric, y2: numeric, x3: numeric, y3: numeric,
     x4: numeric, y4: numeric, x5: numeric, y5: numeric, x6: numeric, y6: numeric,
     x7: numeric, y7: numeric, x8: numeric, y8: numeric, x9: numeric, y9: numeric}
  categories: [A, B, C]
  tags: [type]
  generate:  # each participant has prototypes and distortions of their own; the field is 3 units wide
    - {id: A, between: [-1.5, 1.5], category: A, type: prototype}
    - {id: B, between: [-1.5, 1.5], category: B, type: prototype}
    - {id: C, between: [-1.5, 1.5], category: C, type: prototype}
    - {id: A_old, prototype: A, sd: 0.6, n: 4, category: A, type: old}
    - {id: B_old, prototype: B, sd: 0.6, n: 4, category: B, type: old}
    - {id: C_old, prototype: C, sd: 0.6, n: 4, category: C, type: old}
    - {id: A_low, prototype: A, sd: 0.3, n: 2, category: A, type: low}
    - {id: B_low, prototype: B, sd: 0.3, n: 2, category: B, type: low}
    - {id: C_low, prototype: C, sd: 0.3, n: 2, category: C, type: low}
    - {id: A_high, prototype: A, sd: 0.6, n: 2, category: A, type: high}
    - {id: B_high, prototype: B, sd: 0.6, n: 2, category: B, type: high}
    - {id: C_high, prototype: C, sd: 0.6, n: 2, category: C, type: high}
participants: 64
models:
  cobweb: {alpha: 0.1}
schedule:
  - train: learning
    items: {type: old}
    blocks: 20
    until: {perfect_blocks: 2}
  - test: transfer
comparisons:
  classification: {phase: transfer, measure: p_correct, by: type}
  typicality: {phase: transfer, measure: typicality, by: type}
effects:
  the unseen prototype beats new high distortions:
    phase: transfer
    measure: p_correct
    greater: {type: prototype}
    than: {type: high}
  typicality falls with distortion:
    phase: transfer
    measure: typicality
    ranking: [{type: prototype}, {type: low}, {type: high}]
