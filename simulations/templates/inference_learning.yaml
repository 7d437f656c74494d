# yaml-language-server: $schema=../experiment.schema.json
# A template, with no human data: its stimuli are made up, and its effects are claims to test.
title: "Inference against classification learning (a template, with no human data)"
source: After the method of Yamauchi & Markman (1998)
stimuli:
  features: {form: [0, 1], size: [0, 1], color: [0, 1], position: [0, 1]}
  categories: [A, B]
  tags: [exception]  # the feature on which an item departs from its prototype
  items:
    - {id: A1, code: 1110, category: A, exception: position}
    - {id: A2, code: 1101, category: A, exception: color}
    - {id: A3, code: 1011, category: A, exception: size}
    - {id: A4, code: 0111, category: A, exception: form}
    - {id: B1, code: 0001, category: B, exception: position}
    - {id: B2, code: 0010, category: B, exception: color}
    - {id: B3, code: 0100, category: B, exception: size}
    - {id: B4, code: 1000, category: B, exception: form}
participants: 64
response: sample
models:
  cobweb: {alpha: 0.1}
conditions:
  classification:
    schedule:
      - {train: learning, blocks: 30, until: {perfect_blocks: 2}}
      - &test {test: transfer, ask: [category, form, size, color, position], never_ask: exception, blocks: 4}
  inference:
    schedule:
      - train: learning
        ask: [form, size, color, position]
        never_ask: exception
        blocks: 30
        until: {perfect_blocks: 2}
      - *test
comparisons:
  blocks to criterion: {phase: learning, measure: blocks, by: condition}
  transfer: {phase: transfer, measure: p_correct, by: [condition, asked]}
effects:
  inference is learned in fewer blocks:
    phase: learning
    measure: blocks
    greater: {condition: classification}
    than: {condition: inference}
