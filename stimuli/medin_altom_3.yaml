# yaml-language-server: $schema=stimuli.schema.json
title: Medin, Altom, Edelson & Freko (1982), Experiment 3
source: >-
  Medin, Altom, Edelson & Freko (1982). Correlated symptoms and simulated medical classification.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 8, 37-50
features:
  d1: [0, 1]
  d2: [0, 1]
  d3: [0, 1]
  d4: [0, 1]
  d5: [0, 1]
categories: [burlosis]
tags: [role]
items:
  - {id: 01011, code: 01011, category: burlosis, role: case}
  - {id: 11011, code: 11011, category: burlosis, role: case}
  - {id: 00111, code: 00111, category: burlosis, role: case}
  - {id: 10111, code: 10111, category: burlosis, role: case}
  - {id: 11111, code: 11111, category: burlosis, role: case, frequency: 2}
  - {id: 10000, code: 10000, category: burlosis, role: case}
  - {id: 01100, code: 01100, category: burlosis, role: case}
  - {id: 11100, code: 11100, category: burlosis, role: case}
  - {id: 01110, code: 01110}
  - {id: 11101, code: 11101}
  - {id: 11001, code: 11001}
  - {id: 11110, code: 11110}
  - {id: 01010, code: 01010}
  - {id: 11010, code: 11010}
  - {id: 10001, code: 10001}
  - {id: 10101, code: 10101}
  - {id: 00100, code: 00100}
  - {id: 00101, code: 00101}
  - {id: 10010, code: 10010}
  - {id: 11000, code: 11000}
  - {id: 10100, code: 10100}
  - {id: 10011, code: 10011}
  - {id: 01111, code: 01111}
  - {id: 00011, code: 00011}
  - {id: 01101, code: 01101}
  - {id: pair1, pair: [01110, 11101], role: pair}
  - {id: pair2, pair: [11001, 11110], role: pair}
  - {id: pair3, pair: [01010, 11010], role: pair}
  - {id: pair4, pair: [10001, 10101], role: pair}
  - {id: pair5, pair: [11100, 11101], role: pair}
  - {id: pair6, pair: [00111, 11101], role: pair}
  - {id: pair7, pair: [01011, 11110], role: pair}
  - {id: pair8, pair: [00100, 00101], role: pair}
  - {id: pair9, pair: [10000, 10010], role: pair}
  - {id: pair10, pair: [11000, 01100], role: pair}
  - {id: pair11, pair: [10100, 01100], role: pair}
  - {id: pair12, pair: [10011, 11100], role: pair}
  - {id: pair13, pair: [10011, 01011], role: pair}
  - {id: pair14, pair: [01111, 11011], role: pair}
  - {id: pair15, pair: [00011, 01100], role: pair}
  - {id: pair16, pair: [00100, 10000], role: pair}
  - {id: pair17, pair: [11100, 01011], role: pair}
  - {id: pair18, pair: [00111, 01011], role: pair}
  - {id: pair19, pair: [10111, 11011], role: pair}
  - {id: pair20, pair: [11001, 01101], role: pair}
