# yaml-language-server: $schema=stimuli.schema.json
title: Medin, Altom, Edelson & Freko (1982), Experiment 4
source: >-
  Medin, Altom, Edelson & Freko (1982). Correlated symptoms and simulated medical classification.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 8, 37-50
features:
  d1: [0, 1]
  d2: [0, 1]
  d3: [0, 1]
  d4: [0, 1]
categories: [terrigitis, midosis]
tags: [role, typical]  # typical: whether d1 and d2 both favour its disease
# A new item's category is the one that the correlation indicates: terrigitis if d3 equals d4.
items:
  - {id: 1111, code: 1111, category: terrigitis, role: old, typical: yes}
  - {id: 1100, code: 1100, category: terrigitis, role: old, typical: yes}
  - {id: 0111, code: 0111, category: terrigitis, role: old, typical: no}
  - {id: 1000, code: 1000, category: terrigitis, role: old, typical: no}
  - {id: 0010, code: 0010, category: midosis, role: old, typical: yes}
  - {id: 0001, code: 0001, category: midosis, role: old, typical: yes}
  - {id: 1010, code: 1010, category: midosis, role: old, typical: no}
  - {id: 0101, code: 0101, category: midosis, role: old, typical: no}
  - {id: 0000, code: 0000, category: terrigitis, role: new}
  - {id: 0011, code: 0011, category: terrigitis, role: new}
  - {id: 0100, code: 0100, category: terrigitis, role: new}
  - {id: 1011, code: 1011, category: terrigitis, role: new}
  - {id: 1110, code: 1110, category: midosis, role: new}
  - {id: 1101, code: 1101, category: midosis, role: new}
  - {id: 0110, code: 0110, category: midosis, role: new}
  - {id: 1001, code: 1001, category: midosis, role: new}
