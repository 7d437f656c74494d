# yaml-language-server: $schema=experiment.schema.json
title: "Shepard, Hovland & Jenkins (1961): the difficulty of six category structures"
source: >-
  Structures: Shepard, Hovland & Jenkins (1961), Psychological Monographs, 75(13). Data: Nosofsky, Gluck,
  Palmeri, McKinley & Glauthier (1994), Memory & Cognition, 22, 352-369, Table 1, as archived in catlearn.
stimuli:
  features:
    shape: [0, 1]
    size: [0, 1]
    line: [0, 1]
  categories: [A, B]
participants: 40
seed: 0
models:
  cobweb: {alpha: 0.1, max_nodes: 100}
schedule:
  # People stopped at a criterion and then counted as error-free. As in the published model fits,
  # simulated participants do all 16 blocks.
  - train: learning
    blocks: 16
    repeats: 2
conditions:
  I:  # one dimension
    items:
      - {id: 000, code: 000, category: A}
      - {id: 001, code: 001, category: A}
      - {id: 010, code: 010, category: A}
      - {id: 011, code: 011, category: A}
      - {id: 100, code: 100, category: B}
      - {id: 101, code: 101, category: B}
      - {id: 110, code: 110, category: B}
      - {id: 111, code: 111, category: B}
  II:  # exclusive-or of two dimensions
    items:
      - {id: 000, code: 000, category: A}
      - {id: 001, code: 001, category: A}
      - {id: 010, code: 010, category: B}
      - {id: 011, code: 011, category: B}
      - {id: 100, code: 100, category: B}
      - {id: 101, code: 101, category: B}
      - {id: 110, code: 110, category: A}
      - {id: 111, code: 111, category: A}
  III:  # a rule and an exception
    items:
      - {id: 000, code: 000, category: A}
      - {id: 001, code: 001, category: A}
      - {id: 010, code: 010, category: A}
      - {id: 011, code: 011, category: B}
      - {id: 100, code: 100, category: B}
      - {id: 101, code: 101, category: A}
      - {id: 110, code: 110, category: B}
      - {id: 111, code: 111, category: B}
  IV:  # family resemblance
    items:
      - {id: 000, code: 000, category: A}
      - {id: 001, code: 001, category: A}
      - {id: 010, code: 010, category: A}
      - {id: 011, code: 011, category: B}
      - {id: 100, code: 100, category: A}
      - {id: 101, code: 101, category: B}
      - {id: 110, code: 110, category: B}
      - {id: 111, code: 111, category: B}
  V:  # a rule and an exception
    items:
      - {id: 000, code: 000, category: A}
      - {id: 001, code: 001, category: A}
      - {id: 010, code: 010, category: A}
      - {id: 011, code: 011, category: B}
      - {id: 100, code: 100, category: B}
      - {id: 101, code: 101, category: B}
      - {id: 110, code: 110, category: B}
      - {id: 111, code: 111, category: A}
  VI:  # parity of all three
    items:
      - {id: 000, code: 000, category: A}
      - {id: 001, code: 001, category: B}
      - {id: 010, code: 010, category: B}
      - {id: 011, code: 011, category: A}
      - {id: 100, code: 100, category: B}
      - {id: 101, code: 101, category: A}
      - {id: 110, code: 110, category: A}
      - {id: 111, code: 111, category: B}
comparisons:
  learning curves:
    measure: p_error
    by: [condition, block]
    human: human/shepard_six_types.csv
    scale: same
  overall error:
    measure: p_error
    by: condition
effects:
  type I is easier than type II:
    measure: p_error
    greater: {condition: II}
    than: {condition: I}
  type II is easier than III, IV and V:
    measure: p_error
    ranking:
      - [{condition: III}, {condition: IV}, {condition: V}]
      - {condition: II}
  type VI is harder than III, IV and V:
    measure: p_error
    ranking:
      - {condition: VI}
      - [{condition: III}, {condition: IV}, {condition: V}]
