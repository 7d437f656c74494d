# yaml-language-server: $schema=stimuli.schema.json
title: Medin, Altom, Edelson & Freko (1982), Experiments 1 and 2
source: >-
  Medin, Altom, Edelson & Freko (1982). Correlated symptoms and simulated medical classification.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 8, 37-50
features:
  d1: [0, 1]
  d2: [0, 1]
  d3: [0, 1]
  d4: [0, 1]
categories: [burlosis]
tags: [role, correlated, uncorrelated]  # the last two: how many of each condition's nine cases it is
items:
  - {id: 1111, code: 1111, category: burlosis, correlated: 3, uncorrelated: 2}
  - {id: 1110, code: 1110, category: burlosis, uncorrelated: 1}
  - {id: 1101, code: 1101, category: burlosis, uncorrelated: 1}
  - {id: 1100, code: 1100, category: burlosis, correlated: 1}
  - {id: 1011, code: 1011, category: burlosis, correlated: 1}
  - {id: 1010, code: 1010, category: burlosis, uncorrelated: 1}
  - {id: 1001, code: 1001, category: burlosis, uncorrelated: 1}
  - {id: 1000, code: 1000, category: burlosis, correlated: 1}
  - {id: 0111, code: 0111, category: burlosis, correlated: 1, uncorrelated: 1}
  - {id: 0100, code: 0100, category: burlosis, correlated: 1, uncorrelated: 1}
  - {id: 0011, code: 0011, category: burlosis, correlated: 1, uncorrelated: 1}
  - {id: 0001, code: 0001}
  - {id: 11xx, code: 11__}
  - {id: xx11, code: __11}
  - {id: 00xx, code: 00__}
  - {id: xx00, code: __00}
  - {id: 10xx, code: 10__}
  - {id: xx01, code: __01}
  - {id: 01xx, code: 01__}
  - {id: xx10, code: __10}
  - {id: 0x1x, code: 0_1_}
  - {id: 1xx1, code: 1__1}
  - {id: 1xx0, code: 1__0}
  - {id: x1x0, code: _1_0}
  - {id: x0x1, code: _0_1}
  - {id: 1x0x, code: 1_0_}
  - {id: pair1, pair: [1101, 0111], role: pair}
  - {id: pair2, pair: [1110, 0111], role: pair}
  - {id: pair3, pair: [1101, 1011], role: pair}
  - {id: pair4, pair: [1110, 1011], role: pair}
  - {id: pair5, pair: [1010, 1100], role: pair}
  - {id: pair6, pair: [0001, 0100], role: pair}
  - {id: pair7, pair: [1100, 0011], role: pair}
  - {id: pair8, pair: [11xx, xx11], role: pair}
  - {id: pair9, pair: [00xx, xx00], role: pair}
  - {id: pair10, pair: [10xx, xx01], role: pair}
  - {id: pair11, pair: [01xx, xx10], role: pair}
  - {id: pair12, pair: [0x1x, 1xx1], role: pair}
  - {id: pair13, pair: [1xx0, 10xx], role: pair}
  - {id: pair14, pair: [x1x0, 0x1x], role: pair}
  - {id: pair15, pair: [x0x1, 1x0x], role: pair}
