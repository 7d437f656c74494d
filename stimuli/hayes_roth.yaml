# yaml-language-server: $schema=stimuli.schema.json
title: Hayes-Roth & Hayes-Roth (1977)
source: >-
  Hayes-Roth & Hayes-Roth (1977). Concept learning and the recognition and classification of exemplars.
  Journal of Verbal Learning and Verbal Behavior, 16, 321-338. The training list as transcribed by
  MacLellan et al. (2026), arXiv:2603.29895.
# Any 4 means neither club. Otherwise more 1s mean Club 1, more 2s Club 2, and a tie either, at even odds.
features:
  age: [1, 2, 3, 4]
  education: [1, 2, 3, 4]
  marital_status: [1, 2, 3, 4]
  surname: {random: 100}
  hobby: {random: 100}
categories: [club1, club2, neither]
tags: [club, type, tested]
items:
  - {id: 112, code: 112, category: club1, frequency: 10, club: 1, type: near_frequent, tested: yes}
  - {id: 121, code: 121, category: club1, frequency: 10, club: 1, type: near_frequent, tested: yes}
  - {id: 211, code: 211, category: club1, frequency: 10, club: 1, type: near_frequent, tested: yes}
  - {id: 113, code: 113, category: club1, frequency: 1, club: 1, type: near_rare, tested: yes}
  - {id: 131, code: 131, category: club1, frequency: 1, club: 1, type: near_rare, tested: yes}
  - {id: 311, code: 311, category: club1, frequency: 1, club: 1, type: near_rare, tested: yes}
  - {id: 133, code: 133, category: club1, frequency: 1, club: 1, type: far, tested: yes}
  - {id: 313, code: 313, category: club1, frequency: 1, club: 1, type: far, tested: yes}
  - {id: 331, code: 331, category: club1, frequency: 1, club: 1, type: far, tested: yes}
  - {id: 221, code: 221, category: club2, frequency: 10, club: 2, type: near_frequent, tested: yes}
  - {id: 212, code: 212, category: club2, frequency: 10, club: 2, type: near_frequent, tested: yes}
  - {id: 122, code: 122, category: club2, frequency: 10, club: 2, type: near_frequent, tested: yes}
  - {id: 223, code: 223, category: club2, frequency: 1, club: 2, type: near_rare, tested: yes}
  - {id: 232, code: 232, category: club2, frequency: 1, club: 2, type: near_rare, tested: yes}
  - {id: 322, code: 322, category: club2, frequency: 1, club: 2, type: near_rare, tested: yes}
  - {id: 233, code: 233, category: club2, frequency: 1, club: 2, type: far, tested: yes}
  - {id: 323, code: 323, category: club2, frequency: 1, club: 2, type: far, tested: yes}
  - {id: 332, code: 332, category: club2, frequency: 1, club: 2, type: far, tested: yes}
  - {id: 132, code: 132, category: {club1: 0.5, club2: 0.5}, frequency: 10, club: either, type: ambiguous_frequent, tested: yes}
  - {id: 321, code: 321, category: {club1: 0.5, club2: 0.5}, frequency: 10, club: either, type: ambiguous_frequent, tested: yes}
  - {id: 213, code: 213, category: {club1: 0.5, club2: 0.5}, frequency: 10, club: either, type: ambiguous_frequent, tested: yes}
  - {id: 231, code: 231, category: {club1: 0.5, club2: 0.5}, frequency: 0, club: either, type: ambiguous_new, tested: yes}
  - {id: 123, code: 123, category: {club1: 0.5, club2: 0.5}, frequency: 0, club: either, type: ambiguous_new, tested: yes}
  - {id: 312, code: 312, category: {club1: 0.5, club2: 0.5}, frequency: 0, club: either, type: ambiguous_new, tested: yes}
  - {id: 111, code: 111, category: club1, frequency: 0, club: 1, type: prototype, tested: yes}
  - {id: 222, code: 222, category: club2, frequency: 0, club: 2, type: prototype, tested: yes}
  - {id: 333, code: 333, category: {club1: 0.5, club2: 0.5}, frequency: 0, club: either, type: all_threes, tested: yes}
  - {id: 444, code: 444, category: neither, frequency: 0, club: neither, type: all_fours, tested: yes}
  - {id: 411, code: 411, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 422, code: 422, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 141, code: 141, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 242, code: 242, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 114, code: 114, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 224, code: 224, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 441, code: 441, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 442, code: 442, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 144, code: 144, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 244, code: 244, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 414, code: 414, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 424, code: 424, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 134, code: 134, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 234, code: 234, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 413, code: 413, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 423, code: 423, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 341, code: 341, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 342, code: 342, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 124, code: 124, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 214, code: 214, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 412, code: 412, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 421, code: 421, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 241, code: 241, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 142, code: 142, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 143, code: 143, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 243, code: 243, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 314, code: 314, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 324, code: 324, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 431, code: 431, category: neither, frequency: 1, club: neither, type: filler, tested: no}
  - {id: 432, code: 432, category: neither, frequency: 1, club: neither, type: filler, tested: no}
