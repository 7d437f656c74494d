# yaml-language-server: $schema=../experiment.schema.json
# A template, with no human data: its stimuli are made up, and its effects are claims to test.
title: "Blocked against interleaved study (a template, with no human data)"
source: After the method of Carvalho & Goldstone (2014)
stimuli:
  features: {head: [1, 2, 3], body: [1, 2, 3], arms: [1, 2, 3], legs: [1, 2, 3], tail: [1, 2, 3]}
  categories: [A, B, C]
  tags: [role]
  items:
    - {id: A, code: 11111, role: prototype}
    - {id: B, code: 22222, role: prototype}
    - {id: C, code: 33333, role: prototype}
  generate:
    - {id: A, prototype: A, distort: 0.35, n: 16, category: A, role: member}
    - {id: B, prototype: B, distort: 0.35, n: 16, category: B, role: member}
    - {id: C, prototype: C, distort: 0.35, n: 16, category: C, role: member}
participants: 200
models:
  cobweb: {alpha: 0.1}
conditions:
  blocked:
    schedule:
      - {train: study, per_category: 8, blocks: 4, order: {repeat: 0.75}}
      - &test {test: transfer, items: {role: member}, exclude: study}
  interleaved:
    schedule:
      - {train: study, per_category: 8, blocks: 4, order: {repeat: 0.25}}
      - *test
comparisons:
  study: {phase: study, measure: p_correct, by: [condition, block]}
  transfer: {phase: transfer, measure: p_correct, by: condition}
effects:
  interleaving helps with new items:
    phase: transfer
    measure: p_correct
    greater: {condition: interleaved}
    than: {condition: blocked}
