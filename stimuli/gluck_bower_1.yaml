# yaml-language-server: $schema=stimuli.schema.json
title: Gluck & Bower (1988), Experiment 1
source: >-
  Gluck & Bower (1988). From conditioning to category learning: An adaptive network model.
  Journal of Experimental Psychology: General, 117, 227-247
features:
  s1: [0, 1]
  s2: [0, 1]
  s3: [0, 1]
  s4: [0, 1]
categories: [rare, common]
tags: [role]
# One patient in four has the rare disease. Symptoms are independent given the disease, with the chances
# .6 .4 .3 .2 with the rare disease and .2 .3 .4 .6 with the common one. Patients with none are left out.
# The last four items show one symptom, with the others unknown rather than absent.
items:
  - {id: A, code: 0001, category: {rare: 0.0526, common: 0.9474}, frequency: 0.184381, role: patient}
  - {id: B, code: 0010, category: {rare: 0.1765, common: 0.8235}, frequency: 0.094270, role: patient}
  - {id: C, code: 0011, category: {rare: 0.0345, common: 0.9655}, frequency: 0.120610, role: patient}
  - {id: D, code: 0100, category: {rare: 0.3415, common: 0.6585}, frequency: 0.075786, role: patient}
  - {id: E, code: 0101, category: {rare: 0.0796, common: 0.9204}, frequency: 0.081331, role: patient}
  - {id: F, code: 0110, category: {rare: 0.2500, common: 0.7500}, frequency: 0.044363, role: patient}
  - {id: G, code: 0111, category: {rare: 0.0526, common: 0.9474}, frequency: 0.052681, role: patient}
  - {id: H, code: 1000, category: {rare: 0.6667, common: 0.3333}, frequency: 0.087339, role: patient}
  - {id: I, code: 1001, category: {rare: 0.2500, common: 0.7500}, frequency: 0.058225, role: patient}
  - {id: J, code: 1010, category: {rare: 0.5625, common: 0.4375}, frequency: 0.044363, role: patient}
  - {id: K, code: 1011, category: {rare: 0.1765, common: 0.8235}, frequency: 0.035351, role: patient}
  - {id: L, code: 1100, category: {rare: 0.7568, common: 0.2432}, frequency: 0.051294, role: patient}
  - {id: M, code: 1101, category: {rare: 0.3415, common: 0.6585}, frequency: 0.028419, role: patient}
  - {id: N, code: 1110, category: {rare: 0.6667, common: 0.3333}, frequency: 0.024954, role: patient}
  - {id: O, code: 1111, category: {rare: 0.2500, common: 0.7500}, frequency: 0.016636, role: patient}
  - {id: s1, s1: 1, role: symptom}
  - {id: s2, s2: 1, role: symptom}
  - {id: s3, s3: 1, role: symptom}
  - {id: s4, s4: 1, role: symptom}
