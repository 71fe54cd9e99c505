# The source of scanloop.schema.json. In `shapes`, `{is: name}` refers to another shape, or to a map below.
shapes:
  scalar: &scalar {type: [string, number, boolean]}
  nothing: {type: "null"}
  scalars: {anyOf: [{is: scalar}, {type: array, items: {is: scalar}}]}
  pair: {type: array, items: {is: scalar}, minItems: 2, maxItems: 2}
  grid: {anyOf: [{is: scalar}, {type: array, items: {is: scalar}, minItems: 1, maxItems: 2}]}
  setting: {anyOf: [{is: scalar}, {type: array, items: {is: setting}}]}
  flag: {<<: *scalar, examples: [true, false]}
  need: {<<: *scalar, examples: [true, false, warn]}
  format: {enum: [1, 2, "1", "2"]}
  duration: {type: string, examples: [10ms, 100ms, 1s]}
  outside: {anyOf: [{<<: *scalar, examples: [wrap]}, {is: named_scalars}]}
  named_scalars: {type: &map [object, "null"], additionalProperties: {is: scalar}}
  named_settings: {type: *map, additionalProperties: {is: setting}}
  used: {anyOf: [{is: scalar}, {is: project}]}
  uses: {anyOf: [{is: used}, {type: array, items: {is: used}}]}
  enums: {type: *map, additionalProperties: {type: array, items: {is: scalar}, minItems: 1}}
  table: {type: array, items: {type: object, additionalProperties: {is: setting}}, minItems: 1}
  constant: {anyOf: [{is: setting}, {is: table}]}
  named_constants: {type: *map, additionalProperties: {is: constant}}
  params: {type: *map, additionalProperties: {anyOf: [{is: constant}, {is: param}]}}
  ways: {anyOf: [{is: named_settings}, {type: array, items: {is: named_settings}}]}
  STATES:
    if: {properties: {type: {const: STATES}}}
    then:
      description: A state machine. It changes in the scan after a way's condition held.
      properties:
        of: {description: The enum whose values are its states.}
        INIT: {description: "The first state: a constant. By default it is the enum's first value."}
        RUN: {description: "While this is FALSE, only the ways under `any` apply."}
        states: {description: "Each state's ways out: `{target: condition}`, or a list of those in order of priority."}
        any: {description: "Ways out of every state, which beat a state's own."}
  inputs: {type: *map, additionalProperties: {anyOf: [{is: type}, {is: input}]}}
  outputs: {type: *map, additionalProperties: {anyOf: [{is: setting}, {is: output}]}}
  blocks: {type: *map, additionalProperties: {anyOf: [{is: setting}, {is: wire}, {is: block}]}}
  macros: {type: *map, additionalProperties: {is: macro}}

  tests: {type: *map, additionalProperties: {is: test}}
  steps: {type: array, items: {is: step}}
  expectation: {anyOf: [{is: scalar}, {is: named_settings}, {type: array, items: {is: expectation}}]}
  any_wait: {anyOf: [{is: expectation}, {is: wait}]}
  any_click:
    anyOf: [{is: scalar}, {type: object, properties: {cell: {is: scalar}}, required: [cell], additionalProperties: false}]
  any_goal: {anyOf: [{is: scalar}, {is: goal}]}
  any_solve: {anyOf: [{is: flag}, {is: nothing}, {is: solve}]}
  any_prove: {anyOf: [{is: flag}, {is: nothing}, {is: prove}]}
  any_explore: {anyOf: [{is: flag}, {is: nothing}, {is: explore}]}

  widgets: {type: array, items: {anyOf: [{const: legend}, {is: widget}]}}
  items: {anyOf: [{is: widgets}, {is: scalars}]}
  text: {anyOf: [{is: scalar}, {type: array, items: {anyOf: [{is: scalar}, {is: case}]}}]}
  color: {<<: *scalar, examples: [black, red, green, yellow, blue, magenta, cyan, white, gray, dark_gray, default]}
  frame: {<<: *scalar, examples: [plain, round, double, heavy, none]}
  figure: {type: string, examples: [tile, disc, none]}
  align: {type: string, examples: [left, center, right]}
  styles: {anyOf: [{is: style}, {type: array, items: {is: style}}]}
  actions: {anyOf: [{is: action}, {type: array, items: {is: action}}]}
  buttons: {type: array, items: {is: button}}
  bindings: {type: *map, additionalProperties: {is: binding}}
  timers: {anyOf: [{is: timer}, {type: array, items: {is: timer}}]}
  curves: {anyOf: [{is: scalar}, {is: curve}, {type: array, items: {is: curves}}]}
  values: {anyOf: [{is: curves}, {type: *map, additionalProperties: {anyOf: [{is: scalar}, {is: panel_value}]}}]}
  tables:
    type: *map
    additionalProperties: {type: [array, object], items: {is: text}, additionalProperties: {is: text}}
  any_cursor: {anyOf: [{is: flag}, {is: nothing}, {is: cursor}]}
  any_walls: {anyOf: [{is: scalar}, {is: walls}]}

# The maps with fixed keys. Each key has [its shape, its description].
maps:
  macro: &macro
    about: &about [scalar, What it is for.]
    params: [params, "Constants: a value, a constant expression, a list, a list of lists, a table, or a type's name."]
    inputs: [inputs, "Each is `name: TYPE`, or `name: {type, init, ...}`."]
    blocks: [blocks, "Each is `name: {type: BLOCK, PIN: expression}`, or a named wire, `name: expression`."]
    outputs: [outputs, "Each is `name: expression`, or `name: {from: expression, ...}`."]
    always: [named_scalars, "Each is `label: condition`, and must hold in every scan."]
  file:
    <<: *macro
    format: [format, The version of the file format.]
    name: [scalar, The diagram's title. By default it is the file's name.]
    cycle: [duration, The scan period. By default it is 10ms.]
    use: [uses, "Files or PLC projects, relative to this one, whose macros, enums and diagrams come into scope."]
    enums: [enums, "Each is `Phase: [idle, running]`, a type whose values are written idle or Phase#idle."]
    parts: [scalars, "Names with dots, in the order in which a whole structure shows them."]
    macros: [macros, New block types.]
    panel: [panel, The operator's view.]
    tests: [tests, "Tests by name, for `scanloop test`."]
    view: [view, Where the debugger opens.]
    goal: [any_goal, What `solve` and hints aim for.]
  goal:
    until: [scalar, The condition to reach.]
    closer: [scalar, "A number that is smaller nearer the goal. It guides a search that is too large to finish."]
  view:
    open: [scalar, "The path of a grid, a macro or a cell to show at first, or `top`."]
    after: [scalar, "`watch` runs scans until this holds."]
    waves: [scalars, The expressions in the waves at first.]
  project:
    file: [scalar, The project's file or folder.]
    pou: [scalar, The POU to take. By default it is the program of the first task.]
    order: [scalar, "The order in which drawn bodies run: position, document or interleaved."]
    dialect: [scalar, "The toolchain whose results it is to give: beremiz, openplc, openplc4 or codesys."]
    all_programs: [flag, Whether to run the whole configuration.]
    with: [scalars, Files of mocks.]
    loop_limit: [scalar, "The passes that a loop gets at least, if its bounds are not constant."]
    bounds: [scalar, "What an index outside its array does: stop or ignore."]
  param:
    value: [constant, Its default value.]
    map: [scalars, "A grid drawn in characters, in place of `value`: a list of rows, or one text of lines."]
    key: [named_scalars, The value of each character of the `map`. Letter case counts.]
    range: [pair, "[low, high]. A value outside it is an error."]
    about: *about
  input:
    type: [type, Its type.]
    init: [setting, "Its value until it is set, or when it is left unwired. By default it is zero."]
    required: [need, "`true`: it is an error to place the block with this pin left out. `warn`: a warning."]
    move: [flag, Whether `solve` and hints play it.]
    pulse: [flag, Whether it returns to `init` after one scan.]
    retain: &retain [flag, "Whether it keeps its state between runs, where the run has a retain file."]
    grid: &grid [grid, "Makes a copy for each cell: a number of cells, or [rows, cols]."]
    outside: &outside [outside, "What a read off the grid gives: wrap, a value, or a value for each output."]
    range: [pair, "[low, high], for panels and random search. It is not enforced."]
    at: &at [scalar, "Its address, such as QX0.3 or IW2, for Modbus and for Structured Text."]
    unit: &unit [scalar, The unit to show beside the value.]
    about: *about
  wire: &wire
    from: [setting, "Its expression, or a list of them for a grid."]
    type: [type, Its type. By default it is that of the expression.]
    grid: *grid
    outside: *outside
    unit: *unit
    about: *about
  output:
    <<: *wire
    at: *at
  block:
    type: [block_type, "A function, DELAY, STATES, a library block or a macro."]
    grid: *grid
    outside: *outside
    about: *about
    retain: *retain
    with: [scalars, "Pins and params that are wired to their own names: `with: [start]` is `start: start`."]
    EN: [setting, "While this is FALSE, the outputs hold and nothing is stored."]
  test:
    about: *about
    block: [block_type, A macro to test by itself.]
    params: [named_constants, Values for params.]
    seed: [scalar, The value of SEED.]
    fails: [scalar, The label of an `always` that the test is meant to break.]
    steps: [steps, "What to set, run and expect, in order."]
    vectors: [scalar, "A CSV table of inputs and expected outputs: its path, or the table itself."]
    ignore: [scalars, Columns of the `vectors` to pass over.]
    tolerance: [scalar, How far a real may be from what is expected.]
    snapshot: [scalars, "The signals to compare with a stored trace, or true for the outputs."]
    solve: [any_solve, Looks for moves that lead to a goal.]
    prove: [any_prove, Proves each `always` for all inputs.]
    same_as: [scalar, The path of a diagram that must give the same outputs for all inputs.]
    explore: [any_explore, Searches for random inputs that break an `always`.]
  step:
    set: [named_settings, "Values for inputs, from the next scan."]
    each: [named_settings, Lists of values for inputs. The step is done once for each item.]
    force: [named_settings, "Values to hold signals at, until `unforce`."]
    unforce: [scalars, The signals to let go.]
    keys: [scalars, Keys to press on the panel.]
    click: [any_click, "The text of a button or entry to click, or a cell of the first board."]
    run: [scalar, A time or a number of scans.]
    wait: [any_wait, Runs until a condition holds.]
    hold: [hold, "Runs, and expects a condition in every scan."]
    expect: [expectation, "Conditions, or values by signal, for the last scan that ran."]
    shows: [scalars, Text that must be on one line of the panel.]
    times: [scalar, How often to do the step.]
    about: *about
  wait:
    until: [expectation, The condition to wait for.]
    within: [scalar, "The longest wait, as a time or a number of scans."]
  hold:
    expect: [expectation, What must hold in every scan.]
    for: [scalar, A time or a number of scans.]
  solve:
    until: [scalar, The condition to reach. By default it is the diagram's `goal`.]
    closer: [scalar, A number that is smaller nearer the goal.]
    moves: [scalar, The fewest moves that there must be.]
    impossible: [flag, Whether there must be no solution.]
    assume: [scalars, Conditions that must hold in every scan.]
    using: [scalars, The inputs that a move sets.]
    timeout: [duration, When to give up. By default it is 60s.]
  prove:
    rules: [scalars, Only the rules whose labels hold one of these texts.]
    always: [scalars, Conditions to prove in place of the diagram's rules.]
    assume: [scalars, A run counts only as long as these have held in every scan.]
    using: [scalars, The inputs that may change. By default all may.]
    out_of_range: [flag, Whether inputs may leave their `range`.]
    restarts: [flag, Whether the diagram may restart between any two scans.]
    timeout: [scalar, How long to try. The default is 60s.]
  explore:
    runs: [scalar, How many runs to try.]
    scans: [scalar, The length of each run.]
    inputs: [scalars, The inputs to vary. By default all are.]
    reach: [scalars, Conditions that must each hold in some scan of some run.]
    out_of_range: [flag, Whether to try values outside an input's `range`.]

# A panel's maps. The compiler says which options each takes, when it meets `unknown` in these panels.
panel_maps:
  sections: "{legend: , unknown: 1}"
  binding: "{legend: , keys: {a: {unknown: 1}}}"
  queue: "{legend: , queue: {unknown: 1}}"
  timer: "{legend: , timers: [{every: 1s, unknown: 1}]}"
  panel_value: "{legend: , values: {v: {init: 0, unknown: 1}}}"
  case: "{text: [{text: a, unknown: 1}]}"
  style: "{legend: , styles: [{unknown: 1}]}"
  curve: "{trend: [{value: x, unknown: 1}]}"
  action: "{board: {over: cells, click: {unknown: 1}}}"
  cursor: "{board: {over: cells, cursor: {unknown: 1}}}"
  walls: "{board: {over: cells, walls: {unknown: 1}}}"

# Each kind of widget has [the shape of its short form, its description, the options that each of its forms needs].
widgets:
  column: [widgets, Widgets one below another.]
  row: [widgets, Widgets side by side.]
  box: [widgets, A column with a frame.]
  space: [scalar, "Empty room: a size, or grow."]
  text: [text, "Text, with {expressions} in braces.", ["text: a"]]
  notice: [text, Text that shows from when `on` changes until the next command.]
  lamp: [scalar, Shows a BOOL., ["value: b"]]
  button: [text, Does an action.]
  switch: [scalar, Flips a BOOL input., ["value: b"]]
  number: [scalar, "Shows a value, and edits an input.", ["value: x"]]
  slider: [scalar, Sets an input within its range., ["value: x"]]
  bar: [scalar, Shows a value as a bar., ["value: x"]]
  trend: [curves, Plots values over time., ["values: [x]"]]
  field: [scalar, Edits one of the `settings`.]
  banner: [text, "A framed, centred message."]
  legend: [nothing, Lists the keys that have a label.]
  list: [scalar, A line for each cell of a grid., ["over: cells"]]
  menu: [scalar, Entries to choose from., ["over: cells", "value: x, items: [a]"]]
  board: [scalar, Draws a grid as cells., ["over: cells"]]
  panel: [scalar, The panel of a diagram that is placed as this block.]

# Each option of a panel has [its shape, its description].
options:
  align: [align, Where the contents go.]
  at: [scalars, "[x, y] of each cell; for a cursor, its index."]
  background: [color, The colour behind the text.]
  bell: [scalars, "Rings the bell: true in an action; in a panel, whenever one of these expressions changes."]
  below: [scalar, Whether a wall stands below the cell.]
  block: [scalar, A block that is a placed diagram.]
  bold: [flag, Bold text.]
  buttons: [buttons, The buttons below the message.]
  click: [actions, What a click or Enter on a cell does.]
  color: [color, The colour of the text.]
  columns: [scalar, How many entries go in a row.]
  confirm: [text, A question that must be answered with y before the action is done.]
  cursor: [any_cursor, The board's keyboard cursor.]
  dense: [scalar, "While this holds, two cells are drawn to a character."]
  dim: [flag, Dim text.]
  do: [actions, Actions. The first whose `when` holds is done.]
  drag: [actions, What a drag into a cell does.]
  drop: [actions, What the end of a drag on a cell does.]
  empty: [text, What to show when there is no line.]
  every: [duration, The time between actions.]
  face: [color, The colour of the shape.]
  file: [scalar, The file that `save` writes the list to.]
  fill: [text, Text that is repeated behind the contents.]
  first: [scalar, The number of the first entry.]
  float: [flag, Draws it over the middle of the panel.]
  format: [scalar, "How to show the value, such as .1."]
  frame: [frame, The frame round it.]
  gap: [scalars, "The room between items or cells; in a queue, the scans between commands."]
  grid: [grid, "A number of cells, or [rows, cols], instead of `over`."]
  grow: [flag, Takes a share of the spare room.]
  height: [scalar, Its height in lines.]
  hint: [flag, Plays the next move toward the diagram's `goal`.]
  help: [text, "What ? says first, such as the rules of a game."]
  init: [scalar, The first value.]
  italic: [flag, Italic text.]
  items: [items, "The widgets inside, or a menu's entries."]
  key: [scalar, The key that works it.]
  keys: [bindings, Keys and what they do.]
  label: [text, What to call it.]
  layer: [scalar, "Where cells overlap, the greater is on top."]
  length: [scalar, The most characters that it takes.]
  let: [named_scalars, Names for expressions.]
  locked: [scalar, Whether an entry cannot be chosen.]
  marked: [scalar, Whether an entry is the present one.]
  marks: [scalar, Two characters for the sides of the cursor's cell.]
  "on": [scalar, The expression whose change shows the text.]
  over: [scalar, The grid to draw.]
  picture: [text, Lines to show above the message.]
  press: [scalar, A BOOL input to make TRUE for one scan.]
  queue: [queue, How far apart commands reach the diagram.]
  range: [pair, "[low, high]."]
  readonly: [flag, Stops the value being edited.]
  resume: [scalar, "While this holds, `play` keeps a run that is left, and goes on with it next time."]
  retain: [flag, Keeps the value between runs of `play`.]
  reverse: [flag, Swaps the two colours.]
  right: [scalar, Whether a wall stands to the right of the cell.]
  right_click: [actions, What the right button on a cell does.]
  rim: [color, The colour of the edge of the shape.]
  rulers: [flag, Numbers the rows and columns.]
  save: [scalar, The `file` of a list to write out.]
  scale: [scalar, "Above 0, draws the text in large letters of this size."]
  set: [named_settings, Values for inputs and panel values.]
  setting: [scalar, The name of one of the `settings`.]
  settings: [named_scalars, "Text that the operator can edit, by name."]
  shadow: [color, The colour of the lower edge of the shape.]
  shape: [figure, "A solid shape, in place of the frame."]
  size: [scalars, "The size of a space, or [width, height] of a cell."]
  span: [duration, The time that the plot covers.]
  start: [scalar, The index where the cursor begins.]
  step: [scalar, How much an arrow key changes the value.]
  stops: [scalar, Whether the cursor may rest on the cell.]
  styles: [styles, Styles that apply while their `when` holds.]
  tables: [tables, "Tables of text, by name."]
  text: [text, "Text, with {expressions} in braces."]
  timers: [timers, Actions that repeat by themselves.]
  title: [text, The text on its frame.]
  type: [type, Its type.]
  underline: [flag, Underlined text.]
  unit: *unit
  value: [scalar, What it shows or sets.]
  values: [values, "What a trend plots; in a panel, values that belong to the panel alone."]
  vertical: [flag, Draws it upright.]
  visible: [scalar, Whether the cell is there.]
  wait: [scalar, Holds back the next command while it is TRUE.]
  wall_color: [color, "Draws the walls solid, in this colour."]
  walls: [any_walls, Where walls stand between cells.]
  when: [scalar, It applies only while this holds.]
  while: [scalar, The timer runs only while this holds.]
  width: [scalar, Its width in characters.]
  wrap: [flag, Whether long lines are broken.]
