# yaml-language-server: $schema=experiment.schema.json
title: "Smith & Minda (1998), Experiment 2: from prototypes to exemplars"
source: >-
  Smith & Minda (1998). Prototypes in the mist. Journal of Experimental Psychology: Learning, Memory, and
  Cognition, 24, 1411-1436. Item curves from Figure 2 of Griffiths, Canini, Sanborn & Navarro (2007),
  Proceedings of the Cognitive Science Society.
stimuli: smith_minda
participants: 16
seed: 0
models:
  cobweb: {alpha: 2, max_nodes: 100}
published: {alpha: 2}  # MacLellan et al. (2026), arXiv:2603.29895
schedule:
  - train: learning
    blocks: 40
    segment: 4
comparisons:
  curves:  # every item scored toward A, on which even a model that never learns does well
    measure: p_A
    by: [item, segment]
    human: human/smith_minda.csv
    column: p_a
    scale: same
    n: n
  curves, correct:  # harder: every item scored toward its own category
    measure: p_correct
    by: [item, segment]
    human: human/smith_minda.csv
    scale: same
    n: n
  item types:
    measure: p_correct
    by: [type, segment]
    human: human/smith_minda_types.csv
    scale: same
effects:
  prototypes beat standard items, which beat exceptions:
    measure: p_correct
    ranking: [{type: prototype}, {type: standard}, {type: exception}]
    each: segment
  exceptions stay below chance for four segments:
    measure: p_correct
    where: {segment: {from: 1, to: 4}}
    greater: 0.5
    than: {type: exception}
    each: segment
  exceptions are above chance from segment 6 on:
    measure: p_correct
    where: {segment: {from: 6}}
    greater: {type: exception}
    than: 0.5
    each: segment
  exceptions end above chance:
    measure: p_correct
    greater: {type: exception, segment: 10}
    than: 0.5
