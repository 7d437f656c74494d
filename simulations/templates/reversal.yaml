# yaml-language-server: $schema=../experiment.schema.json
# A template, with no human data: its stimuli are made up, and its effects are claims to test.
title: "Reversal against a shift to another feature (a template, with no human data)"
source: After the method of Kendler & Kendler (1962)
stimuli:
  features: {size: [large, small], color: [black, white]}
  categories: [A, B]
  tags: [reversed, by_color]
  items:
    - {id: 1, code: [large, black], category: A, reversed: B, by_color: A}
    - {id: 2, code: [large, white], category: A, reversed: B, by_color: B}
    - {id: 3, code: [small, black], category: B, reversed: A, by_color: A}
    - {id: 4, code: [small, white], category: B, reversed: A, by_color: B}
participants: 64
counterbalance: true
models:
  cobweb: {alpha: 0.1}
conditions:
  reversal:
    schedule:
      - &first {train: before, blocks: 8}
      - {train: after, label: reversed, blocks: 24}
  other feature:
    schedule:
      - *first
      - {train: after, label: by_color, blocks: 24}
comparisons:
  relearning: {phase: after, measure: p_correct, by: [condition, block]}
effects:
  a reversal is learned with fewer errors:
    phase: after
    measure: errors
    greater: {condition: other feature}
    than: {condition: reversal}
