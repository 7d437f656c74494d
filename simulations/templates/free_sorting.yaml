# yaml-language-server: $schema=../experiment.schema.json
# A template, with no human data: its stimuli are made up, and its effects are claims to test.
title: "Free sorting (a template, with no human data)"
source: After the method of Medin, Wattenmaker & Hampson (1987)
stimuli:
  features: {head: [0, 1], body: [0, 1], legs: [0, 1], tail: [0, 1]}
  tags: [family]
  items:
    - {id: 1, code: 1111, family: A}
    - {id: 2, code: 1110, family: A}
    - {id: 3, code: 1101, family: A}
    - {id: 4, code: 1011, family: A}
    - {id: 5, code: 0111, family: A}
    - {id: 6, code: 0000, family: B}
    - {id: 7, code: 0001, family: B}
    - {id: 8, code: 0010, family: B}
    - {id: 9, code: 0100, family: B}
    - {id: 10, code: 1000, family: B}
participants: 64
models:
  cobweb: {alpha: 0.1}
schedule:
  - observe: looking
  - {sort: sorting, groups: 2}
comparisons:
  by family resemblance: {measure: sorted_by_family}
  by one feature: {measure: sorted_by_one_feature}
  with item 1: {measure: chose_group1, by: item}
effects:
  most sorts use one feature:
    measure: sorted_by_one_feature
    greater: {phase: sorting}
    than: 0.5
