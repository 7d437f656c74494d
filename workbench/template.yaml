title: Two families of shapes

stimuli:
  features:                 # each with its values
    shape: [circle, square]
    color: [red, blue]
    size: [small, large]
  categories: [A, B]
  tags: [role]              # your own keys for items, to select and group by
  items:
    - {id: a1, code: [circle, red, large], category: A, role: old}
    - {id: a2, code: [circle, blue, small], category: A, role: old}
    - {id: a3, code: [square, red, small], category: A, role: old}
    - {id: b1, code: [square, blue, small], category: B, role: old}
    - {id: b2, code: [square, red, large], category: B, role: old}
    - {id: b3, code: [circle, blue, large], category: B, role: old}
    - {id: a0, code: [circle, red, small], category: A, role: prototype}
    - {id: b0, code: [square, blue, large], category: B, role: prototype}

participants: 40
seed: 0
models:
  cobweb: {alpha: 0.1}

schedule:
  - train: learning         # respond, then see the category
    items: {role: old}
    blocks: 4
  - test: transfer          # respond to every item, and learn nothing

comparisons:
  learning curve:
    phase: learning
    measure: p_correct
    by: block
  transfer:
    phase: transfer
    measure: p_A
    by: item
    # To compare with people, name a CSV file that has an `item` column, and its column of values:
    # human: my_data.csv
    # column: p_a

effects:
  unseen prototypes are classified above chance:
    phase: transfer
    measure: p_correct
    greater: {role: prototype}
    than: 0.5
