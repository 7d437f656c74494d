# yaml-language-server: $schema=stimuli.schema.json
title: Kruschke (1996), Experiment 1
source: >-
  Kruschke (1996). Base rates in category learning.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 22, 3-26
# In each of two sets, I goes with both diseases, PC only with the common one, and PR only with the rare one.
features:
  I1: [0, 1]
  PC1: [0, 1]
  PR1: [0, 1]
  I2: [0, 1]
  PC2: [0, 1]
  PR2: [0, 1]
unlisted: 0  # a symptom that is not listed is absent; `_` would make it unknown
categories: [C1, R1, C2, R2]
tags: [role, type]
# Answers are named from the item's own set: common, rare, and those of the other set.
items:
  - {id: I1+PC1, I1: 1, PC1: 1, category: C1, frequency: 3, role: train}
  - {id: I1+PR1, I1: 1, PR1: 1, category: R1, frequency: 1, role: train}
  - {id: I2+PC2, I2: 1, PC2: 1, category: C2, frequency: 3, role: train}
  - {id: I2+PR2, I2: 1, PR2: 1, category: R2, frequency: 1, role: train}
  - {id: I1, I1: 1, role: test, type: I, answers: &set1 {C: C1, R: R1, Co: C2, Ro: R2}}
  - {id: I2, I2: 1, role: test, type: I, answers: &set2 {C: C2, R: R2, Co: C1, Ro: R1}}
  - {id: PC1, PC1: 1, role: test, type: PC, answers: *set1}
  - {id: PC2, PC2: 1, role: test, type: PC, answers: *set2}
  - {id: PR1, PR1: 1, role: test, type: PR, answers: *set1}
  - {id: PR2, PR2: 1, role: test, type: PR, answers: *set2}
  - {id: PC1+PR1, PC1: 1, PR1: 1, role: test, type: PC+PR, answers: *set1}
  - {id: PC2+PR2, PC2: 1, PR2: 1, role: test, type: PC+PR, answers: *set2}
  - {id: I1+PC1+PR1, I1: 1, PC1: 1, PR1: 1, role: test, type: I+PC+PR, answers: *set1}
  - {id: I2+PC2+PR2, I2: 1, PC2: 1, PR2: 1, role: test, type: I+PC+PR, answers: *set2}
  - {id: I1+PC2, I1: 1, PC2: 1, role: test, type: I+PCo, answers: *set1}
  - {id: I2+PC1, I2: 1, PC1: 1, role: test, type: I+PCo, answers: *set2}
  - {id: I1+PR2, I1: 1, PR2: 1, role: test, type: I+PRo, answers: *set1}
  - {id: I2+PR1, I2: 1, PR1: 1, role: test, type: I+PRo, answers: *set2}
  - {id: PC1+PR2, PC1: 1, PR2: 1, role: test, type: PC+PRo, answers: *set1}
  - {id: PC2+PR1, PC2: 1, PR1: 1, role: test, type: PC+PRo, answers: *set2}
  - {id: I1+PC1+PR2, I1: 1, PC1: 1, PR2: 1, role: test, type: I+PC+PRo, answers: *set1}
  - {id: I2+PC2+PR1, I2: 1, PC2: 1, PR1: 1, role: test, type: I+PC+PRo, answers: *set2}
