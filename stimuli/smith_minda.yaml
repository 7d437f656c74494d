# yaml-language-server: $schema=stimuli.schema.json
title: Smith & Minda (1998), Experiment 2, not linearly separable
source: 'Smith & Minda (1998). Prototypes in the mist. Journal of Experimental Psychology: Learning, Memory, and Cognition, 24, 1411-1436, Appendix A'
# Six-letter nonsense words, such as gafuzi (000000) and wysero (111111).
features:
  letter1: [0, 1]
  letter2: [0, 1]
  letter3: [0, 1]
  letter4: [0, 1]
  letter5: [0, 1]
  letter6: [0, 1]
categories: [A, B]
tags: [type]
items:
  - {id: 1, code: 000000, category: A, type: prototype}
  - {id: 2, code: 100000, category: A, type: standard}
  - {id: 3, code: 010000, category: A, type: standard}
  - {id: 4, code: 001000, category: A, type: standard}
  - {id: 5, code: 000010, category: A, type: standard}
  - {id: 6, code: 000001, category: A, type: standard}
  - {id: 7, code: 111101, category: A, type: exception}
  - {id: 8, code: 111111, category: B, type: prototype}
  - {id: 9, code: 011111, category: B, type: standard}
  - {id: 10, code: 101111, category: B, type: standard}
  - {id: 11, code: 110111, category: B, type: standard}
  - {id: 12, code: 111011, category: B, type: standard}
  - {id: 13, code: 111110, category: B, type: standard}
  - {id: 14, code: 000100, category: B, type: exception}
