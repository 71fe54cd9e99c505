name: Conveyor sorter
about: >
  Every square of the floor is the same cell, which passes parcels to its neighbours. A sorter pushes a parcel into the
  bin below it if the colour matches; while that bin is shut, the parcel goes round again. The floor is a text map, so
  redraw it and the plant follows.
cycle: 100ms

enums:
  Tile: [bare, north, west, east, south, sorter, red_bin, green_bin, blue_bin]
  Side: [nowhere, up, left, right, down]
  Parcel: [none, red, green, blue]

params:
  floor:
    about: Parcels come in at the top left.
    map: |
      >>>s>s>s>v
      .^.R.G.B.v
      .^<<<<<<<<
    key: {".": bare, "^": north, "<": west, ">": east, v: south, s: sorter, R: red_bin, G: green_bin, B: blue_bin}
  travel: {value: 300ms, about: How long a parcel takes to cross one cell.}
  limit: {value: 12, range: [1, 1000], about: "The most parcels on the floor. With too many, the loop would lock solid."}

inputs:
  feed: {type: Parcel, pulse: true, about: A parcel that is put on by hand.}
  automatic: {type: BOOL, init: TRUE, about: Parcels arrive by themselves.}
  shut: {type: BOOL, grid: 3, about: "The red, the green and the blue bin take no parcels."}

macros:
  CELL:
    about: >
      Holds one parcel. When that has crossed it, the cell offers it to one side. An empty cell takes the first offer,
      and the neighbour that made it lets go in the same scan.
    params:
      travel: 300ms
      sides: {value: [up, left, right, down], about: "The neighbours, in the order that BESIDE gives them."}
      facing: {value: [down, right, left, up], about: The side of each neighbour that this cell is on.}
    inputs:
      tile: Tile
      offers: {type: Side, grid: 4, about: Where each neighbour offers its parcel.}
      takers: {type: Side, grid: 4, about: Where each neighbour takes one from.}
      parcels: {type: Parcel, grid: 4}
      wanted: {type: Parcel, about: What the cell below would take as a bin.}
      fed: {type: Parcel, about: What is put on from outside.}
      shut: {type: BOOL, grid: 3}
    blocks:
      colour: "CASE tile OF red_bin: red; green_bin: green; blue_bin: blue ELSE none END_CASE"
      donor: IF parcel = none AND tile <> bare THEN FIRST(offers = facing) ELSE -1
      crossed: {type: TON, IN: parcel <> none, PT: travel}
      load:
        type: DELAY
        IN: IF ANY(takers = facing) OR delivers THEN none ELSIF donor >= 0 THEN parcels[donor] ELSIF parcel = none THEN fed ELSE parcel
    outputs:
      parcel: load
      offer: >
        IF NOT crossed.Q THEN nowhere
        ELSE CASE tile OF
          north: up; west: left; east: right; south: down;
          sorter: IF parcel = wanted THEN down ELSE right
        ELSE nowhere END_CASE
      take: sides[donor]
      wants: IF shut[TO_INT(colour) - 1] THEN none ELSE colour
      delivers: crossed.Q AND colour <> none
    always:
      a bin gets its own colour: IMPLIES(colour <> none, parcel IN [none, colour])

blocks:
  # The infeed.
  due: {type: TON, IN: automatic AND NOT was_due, PT: 3 * travel}
  was_due: {type: DELAY, IN: due.Q}
  dice: {type: RANDOM, N: 3, NEXT: due.Q}
  offered: IF feed <> none OR NOT due.Q THEN feed ELSE MUX(dice.OUT, red, green, blue)
  admitted: IF cell[0, 0].parcel = none AND stock < limit THEN offered ELSE none

  # The floor.
  cell:
    type: CELL
    grid: [ROWS(floor), COLS(floor)]
    with: [travel, shut]
    tile: floor
    offers: BESIDE(cell.offer)
    takers: BESIDE(cell.take)
    parcels: BESIDE(cell.parcel)
    wanted: cell[row + 1, col].wants
    fed: IF index = 0 THEN admitted ELSE none

  # The books.
  stock: {type: DELAY, IN: stock + TO_DINT(admitted <> none) - COUNT(cell.delivers)}
  binned: {type: DELAY, grid: 3, IN: binned + COUNT(cell.delivers AND TO_DINT(cell.parcel) = index + 1)}

outputs:
  parcels: cell.parcel
  on_floor: stock
  sorted: {from: binned, about: "How many red, green and blue parcels have been delivered."}

always:
  no parcel is lost or copied: COUNT(parcels <> none) = stock

panel:
  tables:
    signs: {north: ↑, west: ←, east: →, south: ↓, sorter: ↳}
    colours: {red: red, green: green, blue: light_blue, else: default}
    letters: {red: R, green: G, blue: B}
  column:
    - board:
        over: parcels
        size: [7, 3]
        let: {tile: "floor[index]", colour: "cell[index].colour", bin: "TO_DINT(cell[index].colour) - 1"}
        visible: tile <> bare
        frame: round
        text:
          - {when: value <> none, text: "[ {letters[value]} ]"}
          - {when: "colour <> none AND shut[bin]", text: shut}
          - {when: colour <> none, text: "{letters[colour]} {sorted[bin]}"}
          - "{signs[tile]}"
        styles:
          - {when: value = none AND colour = none, dim: true}
          - {when: colour <> none, frame: double, color: "{colours[colour]}"}
          - {when: value <> none, color: "{colours[value]}", bold: true}
    - text: "{on_floor} of {limit} parcels on the floor, {SUM(sorted)} sorted"
    - row:
        gap: 1
        items:
          - box:
              title: Feed
              items:
                - row:
                    gap: 1
                    items:
                      - button: {label: Red, key: r, set: {feed: red}}
                      - button: {label: Green, key: g, set: {feed: green}}
                      - button: {label: Blue, key: b, set: {feed: blue}}
                - switch: {value: automatic, label: Automatic, key: a}
          - box:
              title: Shut a bin
              items:
                - switch: {value: "shut[0]", label: Red bin, key: "1"}
                - switch: {value: "shut[1]", label: Green bin, key: "2"}
                - switch: {value: "shut[2]", label: Blue bin, key: "3"}

tests:
  a parcel goes from cell to cell into its bin:
    steps:
      - {set: {automatic: false, feed: green}, wait: {until: {sorted: [0, 1, 0]}, within: 4s}}
      - expect: on_floor = 0
    snapshot: ["FIRST(parcels <> none)", sorted]
  a parcel goes round until its bin opens:
    steps:
      - {set: {automatic: false, shut: [true, false, false], feed: red}, run: 1}
      - hold: {expect: on_floor = 1, for: 1m}
      - {set: {shut: false}, wait: {until: {sorted: [1, 0, 0]}, within: 10s}}
  a full floor does not lock solid:
    steps:
      - {set: {shut: true}, run: 2m, expect: on_floor = limit}
      - {set: {shut: false, automatic: false}, wait: {until: on_floor = 0, within: 30s}, expect: SUM(sorted) = limit}
  another floor works the same:
    params: {floor: [[east, sorter, sorter], [bare, blue_bin, red_bin]]}
    steps:
      - {set: {automatic: false}, each: {feed: [red, blue, blue]}, run: 1s}
      - {run: 2s, expect: {sorted: [1, 0, 2]}}
  the panel feeds parcels and shuts bins:
    steps:
      - {keys: [a, "3", b], run: 1, shows: ["[ B ]", shut, 1 of 12 parcels]}
      - {click: Blue bin, wait: on_floor = 0, shows: [B 1, 1 sorted]}
  no traffic loses a parcel:
    explore: {runs: 20, scans: 1m, reach: [on_floor = limit]}
