name: Pyramid
about: >
  The card game: clear a pyramid of 28 cards by removing pairs that add up to 13. Each CARD is wired to the two that
  cover it. No card ever moves: it only notes the move that took it, which is all that undo needs.

params:
  hand: {value: 28, about: The place of the card in hand.}
  waste: {value: 29, about: The place of the top of the waste.}
  tier:
    about: The row of each place in the pyramid. The two that cover a card are `tier + 1` and `tier + 2` places on.
    value: [0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6]

enums:
  Refusal: [none, no_card, covered, needs_partner, not_thirteen, stock_used_up, nothing_to_undo, game_won, bad_deck]

macros:
  CARD:
    about: One card of the deck, where the deal put it.
    inputs:
      face: {type: INT, about: "Which card it is, from 0 to 51."}
      left: {type: INT, init: -1, about: "The card that covers it on the left, or -1."}
      right: {type: INT, init: -1, about: "The card that covers it on the right, or -1."}
      moves: {type: DINT, about: How many moves have been made.}
      deal: {type: BOOL, about: Take on `face` and come into play.}
      take: {type: BOOL, about: The next move removes it.}
      undo: {type: BOOL, about: The last move is being taken back.}
    blocks:
      dealt: {type: DELAY, INIT: face, IN: face, EN: deal}
      taken_in:
        about: The move that removed it; 0 while it is in play.
        type: DELAY
        INIT: DINT#0
        IN: IF take THEN moves + 1 ELSE 0
        EN: deal OR take OR (undo AND taken_in = moves)
    outputs:
      value: {from: IF taken_in = 0 THEN dealt ELSE -1, about: "The card, or -1 once it is gone."}
      free: {from: value >= 0 AND left < 0 AND right < 0, about: Nothing covers it.}
      cover:
        about: "If just one card covers it, 1 for the left or 2 for the right; else 0."
        from: IF left >= 0 AND right < 0 THEN 1 ELSIF left < 0 AND right >= 0 THEN 2 ELSE 0
    always:
      no card goes from under another: value >= 0 OR (left < 0 AND right < 0)

  PLACE:
    about: One line of the high scores. The game in play pushes it down to the line below, if it has done better.
    inputs:
      opening: {type: DINT, about: Its score before any game has been entered.}
      points: {type: DINT, about: The best that the game in play has scored.}
      cleared: {type: BOOL, about: That game has been won.}
      enter: {type: BOOL, about: That game is at an end.}
      pushed: {type: BOOL, about: The line above is `beaten`.}
      above: {type: DINT, about: The score that the line above has kept.}
      above_won: {type: BOOL, about: Whether that game was won.}
    blocks:
      kept: {type: DELAY, INIT: opening, IN: score, EN: enter}
      kept_won: {type: DELAY, IN: won, EN: enter}
    outputs:
      beaten: points > kept
      is_new: {from: beaten AND NOT pushed, about: The game in play stands here.}
      score: IF pushed THEN above ELSIF beaten THEN points ELSE kept
      won: IF pushed THEN above_won ELSIF beaten THEN cleared ELSE kept_won
      kept: kept
      kept_won: kept_won

inputs:
  first:
    {type: INT, init: -1, pulse: true, move: true, range: [0, 29], about: "The place of a king, or of one of a pair."}
  second:
    {type: INT, init: -1, pulse: true, move: true, range: [0, 29], about: The place of the other card of the pair.}
  draw: {type: BOOL, pulse: true, move: true, about: "Take the stock's next card, or turn the waste over."}
  undo: {type: BOOL, pulse: true, about: Take back a removal or a draw.}
  new_game: {type: BOOL, pulse: true, about: Shuffle and deal.}
  deck: {type: INT, grid: 52, range: [0, 51], about: "The deck for `load`: 28 cards for the pyramid, then the stock."}
  load: {type: BOOL, pulse: true, about: Deal `deck`.}

blocks:
  # Commands. Of those given in one scan, the first of these is heard.
  loading: load AND NOT busy
  undoing: undo AND NOT (busy OR load)
  drawing: draw AND NOT (busy OR load OR undo)
  removing: (first <> -1 OR second <> -1) AND NOT (busy OR load OR undo OR draw)
  obeyed: refusal = none

  # The deal.
  shuffle: {type: SHUFFLE, N: 52, START: new_game}
  in_deck: {grid: 52, from: COUNT(deck = index)}
  dealing: busy OR (loading AND obeyed)
  faces: IF busy THEN shuffle.OUT ELSE deck

  # The cards. There are 28 in the pyramid, and 24 in the talon: the stock, hand and waste in one row.
  card:
    type: CARD
    grid: 28
    outside: {value: -1}
    face: faces[index]
    left: card[index + tier[index] + 1].value
    right: card[index + tier[index] + 2].value
    moves: history.COUNT
    deal: dealing
    take: taken[index]
    undo: undoing AND obeyed
  talon:
    type: CARD
    grid: 24
    outside: {value: -1}
    face: faces[28 + index]
    moves: history.COUNT
    deal: dealing
    take: (taken[hand] AND index = hand_at) OR (taken[waste] AND index = waste_at)
    undo: undoing AND obeyed

  # Drawing. It moves a finger along the talon: the waste is behind it, the hand under it, and the stock ahead.
  finger:
    about: 0 to 24 on the first pass, and 25 to 49 on the second. At 0 and 25 it is before the first card.
    type: DELAY
    INIT: DINT#0
    IN: >
      IF dealing THEN 0 ELSIF undoing THEN history.OUT ELSIF stock = 0 THEN 25
      ELSE finger - hand_at + FIRST(in_stock)
    EN: dealing OR ((undoing OR drawing) AND obeyed)
  hand_at: finger MOD 25 - 1
  in_stock: {grid: 24, from: "talon[index].value >= 0 AND index > hand_at"}
  in_waste: {grid: 24, from: "IF talon[index].value >= 0 AND index < hand_at THEN index ELSE -1"}
  waste_at: GREATEST(in_waste)
  history:
    about: Where the finger was before each move. A game has at most 49 draws and 28 removals.
    type: STACK
    of: DINT
    N: 77
    IN: finger
    PUSH: (drawing OR removing) AND obeyed
    POP: undoing AND obeyed
    RESET: dealing

  # Pairs. What may be removed, for each of the 30 places.
  rank: IF cards >= 0 THEN cards MOD 13 + 1 ELSE 0
  free: {grid: 30, from: "IF index < 28 THEN card[index].free ELSE cards[index] >= 0"}
  cover_at: {grid: 30, from: "IF card[index].cover > 0 THEN index + tier[index] + card[index].cover ELSE -1"}
  under:
    about: The place of the one card that covers this one, if that card is free; else -1.
    grid: 30
    outside: -1
    from: IF free[cover_at[index]] THEN cover_at[index] ELSE -1
  goes_with_cover: {grid: 30, from: "rank[index] + rank[under[index]] = 13 AND under[index] >= 0"}
  within_reach: >
    IF second = -1 THEN free[first]
    ELSE (free[first] AND free[second]) OR under[first] = second OR under[second] = first
  taken: {grid: 30, from: "removing AND obeyed AND index IN [first, second]"}

  # High scores. A game is entered at the next deal, which may be in another run.
  record: {type: DELAY, IN: best, retain: true}
  peak: {type: DELAY, INIT: DINT#0, IN: "IF dealing THEN 0 ELSE MAX(peak, score)", retain: true}
  was_won: {type: DELAY, IN: NOT dealing AND (was_won OR won), retain: true}
  place:
    type: PLACE
    grid: 5
    retain: true
    opening: IF index = 0 THEN record ELSE 0
    points: MAX(peak, score)
    cleared: was_won OR won
    enter: dealing
    pushed: place[index - 1].beaten
    above: place[index - 1].kept
    above_won: place[index - 1].kept_won

  # Refusals.
  refusal: >
    IF loading AND NOT ALL(in_deck = 1) THEN bad_deck
    ELSIF undoing AND history.EMPTY THEN nothing_to_undo
    ELSIF (drawing OR removing) AND won THEN game_won
    ELSIF drawing AND stock = 0 AND pass = 2 THEN stock_used_up
    ELSIF NOT removing THEN none
    ELSIF rank[first] = 0 OR (second <> -1 AND rank[second] = 0) THEN no_card
    ELSIF NOT within_reach THEN covered
    ELSIF rank[first] + rank[second] = 13 THEN none
    ELSIF second = -1 THEN needs_partner
    ELSE not_thirteen
  refusals: {type: REFUSALS, of: Refusal, IN: refusal}

outputs:
  cards:
    about: The card at each place, or -1. Its rank is `card MOD 13 + 1`, and its suit `card / 13`.
    grid: 30
    from: IF index < 28 THEN card[index].value ELSE talon[IF index = hand THEN hand_at ELSE waste_at].value
  hints:
    about: The cards that are part of some legal removal.
    grid: 30
    from: >
      NOT won AND (goes_with_cover[index] OR ANY(goes_with_cover AND under = index) OR
      (free[index] AND (rank[index] = 13 OR ANY(free AND rank + rank[index] = 13))))
  stock: {from: COUNT(in_stock), about: Cards left in the stock.}
  pass: {from: finger / 25 + 1, about: "1, or 2 once the waste has been turned over."}
  won: {from: "card[0].value < 0", about: The pyramid is gone.}
  over: {from: won OR (pass = 2 AND stock = 0 AND NOT ANY(hints)), about: "Won, or nothing is left to do."}
  score: {from: COUNT(card.value < 0) + COUNT(talon.value < 0), about: Cards removed.}
  best: {from: "MAX(record, score)", about: "The highest score ever reached, in all runs."}
  busy: {from: shuffle.BUSY, about: TRUE during a shuffle. Commands are ignored meanwhile.}
  refused: {from: refusals.COUNT, about: Commands that broke a rule.}
  why: {from: refusals.LAST, about: The rule that was last broken.}

always:
  every card is in one pile: >
    COUNT(cards >= 0) - TO_DINT(cards[waste] >= 0) + COUNT(in_waste >= 0) + stock + score = 52
  cards go in thirteens: >
    (SUM(IF card.value < 0 THEN 0 ELSE card.value MOD 13 + 1) +
    SUM(IF talon.value < 0 THEN 0 ELSE talon.value MOD 13 + 1)) MOD 13 = 0
  every move can be taken back: NOT (history.FULL AND (drawing OR removing) AND obeyed)

goal: {until: won, closer: COUNT(card.value >= 0)}
view: {open: card, after: NOT busy, waves: [first, second, draw, score]}

panel:
  queue: {gap: 2, wait: busy}
  bell: refused
  resume: NOT over
  help: |
    Clear the pyramid. Pick two free cards that add up to 13, or a king alone.
    An ace counts 1, a jack 11 and a queen 12. A card is free when nothing
    covers it, and may also go with the last card that covers it.
    The stock goes round twice. The score is the number of cards removed.
  values:
    picked: -1
    hinting: FALSE
    scoring: FALSE
    cloth: {init: 0, range: [0, 3], retain: true}
  let:
    pile: 30 # The stock is one more cell of the board.
    side: IF panel_width >= 120 THEN 26 ELSE 20
    across: (panel_width - 3 - IF panel_width >= 66 THEN side + 1 ELSE 0) / 14
    unit: LIMIT(3, MIN(across, (panel_height - 2) / 5), 12) # Half of the way from a card to the next.
    tall: unit * 3 / 2
    step: LIMIT(2, (panel_height - 2 - tall) / 6, tall * 2 / 3)
    large: unit >= 8
    captioned: unit > 3 AND NOT large
    lofty: panel_height >= 36
  tables:
    ranks: ["", A, 2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q, K]
    suits: [♠, ♥, ♦, ♣]
    cloths: ["#005f00", "#00005f", "#5f0000", "#303030"]
    threads: ["#008700", "#0000af", "#870000", "#4e4e4e"]
    weaves: [" ", "·   \n  · ", "╲╱", "░"]
    shades: ["#d0d0d0", "#b2b2b2", "#ffffff"]
    results: ["", won]
    reasons:
      no_card: There is no card there.
      covered: That card is covered.
      needs_partner: Only a king goes alone.
      not_thirteen: Those two do not add up to 13.
      stock_used_up: The stock goes round only twice.
      nothing_to_undo: There is nothing to take back.
      game_won: The game is won.
      bad_deck: A deck must hold each card once.
  keys:
    up down left right: {label: Move}
    enter: {label: Pick}
    esc: {when: picked >= 0, set: {picked: -1}}
    d: {label: Draw, set: {draw: TRUE, picked: -1}}
    u: {label: Undo, set: {undo: TRUE, picked: -1}}
    h: {label: Show pairs, set: {hinting: NOT hinting}}
    i: {label: Hint, hint: true, set: {picked: -1}}
    b: {label: Background, set: {cloth: (cloth + 1) MOD 4}}
    t: {label: [{when: NOT lofty, text: High scores}], set: {scoring: NOT scoring}}
    n:
      label: New game
      confirm: [{when: NOT (history.EMPTY OR over), text: "Give up this game, and deal another?"}]
      set: {new_game: TRUE, picked: -1}
  align: center
  column:
    - space: grow
    - align: center
      row:
        - column:
            - background: "{cloths[cloth]}"
              color: "{threads[cloth]}"
              fill: "{weaves[cloth]}"
              box:
                - board:
                    grid: 31
                    let:
                      held: IF index = pile THEN -1 ELSE cards[index]
                      pips: rank[index]
                      suit: held / 13
                      light: IF free[index] THEN 2 ELSE tier[index] MOD 2
                      face_down: (index = pile AND stock > 0) OR (busy AND index < 28)
                      hinted: hinting AND NOT busy AND IF index = pile THEN NOT (over OR ANY(hints)) ELSE hints[index]
                      in_reach: free[index] OR under[index] >= 0
                    visible: held >= 0 OR index >= hand
                    at:
                      - >
                        unit * IF index = pile THEN 0 ELSIF index = hand THEN 2 ELSIF index = waste THEN 12
                        ELSE 6 + 2 * index - tier[index] * (tier[index] + 2)
                      - step * tier[index]
                    size: [2 * unit - 1, "IF index < 28 THEN tall ELSE MIN(tall, 3 * step)"]
                    align: top left
                    text:
                      - {when: index = pile AND stock > 0, text: "{stock}"}
                      - {when: held < 0 AND unit = 3, text: ""}
                      - {when: index = pile AND pass = 1, text: "turn\nover"}
                      - {when: index = pile, text: none}
                      - {when: face_down, text: ""}
                      - {when: held < 0 AND index = hand, text: hand}
                      - {when: held < 0, text: waste}
                      - {when: index = hand AND captioned, text: "{ranks[pips]}{suits[suit]}\n\nhand"}
                      - {when: index = waste AND captioned, text: "{ranks[pips]}{suits[suit]}\n\nwaste"}
                      - {when: "free[index] AND unit > 3", text: "{ranks[pips]}{suits[suit]}\n\n  {suits[suit]}"}
                      - "{ranks[pips]}{suits[suit]}"
                    shape: tile
                    frame: round
                    rim: "{threads[cloth]}"
                    face: "{cloths[cloth]}"
                    color: "#dadada"
                    bold: true
                    styles:
                      - {when: held >= 0, color: "#000000", face: "{shades[light]}", rim: "{shades[light]}"}
                      - {when: held >= 0 AND unit >= 6 AND light < 2, rim: "#767676"}
                      - {when: "suit IN [1, 2]", color: "#af0000"}
                      - {when: face_down, color: "#ffffff", face: "#005faf", rim: "#ffffff", fill: ▒}
                      - {when: large AND (held >= 0 OR face_down), scale: 1}
                      - {when: hinted, frame: double, rim: "#afffaf"}
                      - {when: hinted AND held >= 0, face: "#afffaf"}
                      - {when: index = picked, frame: heavy, face: "#ffd75f", rim: "#ffd75f"}
                    cursor: {start: pile, stops: in_reach OR index = pile, marks: ▶◀, rim: "#ff8700"}
                    click:
                      - {when: index = pile, set: {draw: TRUE, picked: -1}}
                      - {when: index = picked OR held < 0, set: {picked: -1}}
                      - {when: pips = 13 OR NOT in_reach, set: {first: index, picked: -1}}
                      - {when: picked >= 0, set: {first: picked, second: index, picked: -1}}
                      - set: {picked: index}
                    drop: {when: picked = from AND held >= 0, set: {first: from, second: index, picked: -1}}
        - width: side
          column:
            - {text: "{score}", scale: 1, when: lofty}
            - {space: 1, when: lofty}
            - {text: "Score {score:<3} Best {best}", bold: true}
            - text: "Pass {pass} of 2"
            - space: 1
            - when: NOT over
              text: "Pair free cards that add up to 13.\nA=1 J=11 Q=12\nA king goes alone."
            - banner:
                when: won
                color: "#1a9641"
                picture: |2
                   \|/   /\
                  --O-- /__\
                       /____\
                text: You won!
                buttons: [{label: Play again, key: n, set: {new_game: TRUE}}]
            - banner:
                when: over AND NOT won
                color: "#d7443e"
                text: No moves are left.
                buttons: [{label: Play again, key: n, set: {new_game: TRUE, picked: -1}}]
            - space: 1
            - legend: {vertical: true}
            - {space: 1, when: lofty}
            - when: lofty
              title: High scores
              box:
                - board: &high_scores
                    over: place.score
                    at: [0, index]
                    size: [18, 1]
                    align: left
                    text:
                      - {when: value = 0, text: "{index + 1}.  -"}
                      - when: place[index].is_new
                        text: "{index + 1}. {value:2} {results[place[index].won]:<4}◂ now"
                      - "{index + 1}. {value:2} {results[place[index].won]}"
                    styles: [{when: "place[index].is_new", bold: true}]
            - notice: {on: refused, text: "{reasons[why]}", color: "#af6a00", bold: true}
    - space: grow
    - when: scoring
      float: true
      title: High scores
      gap: 1
      box:
        - board: *high_scores
        - button: {label: Close, key: esc, set: {scoring: FALSE}}

tests:
  a loaded deck is won:
    steps:
      - wait: NOT busy
      - &deal
        set:
          load: TRUE
          deck: [6, 5, 12, 1, 10, 25, 2, 9, 3, 8, 4, 7, 18, 19, 0, 14, 23, 15, 22, 16, 21, 38, 17, 20, 31, 32, 13, 11,
                24, 27, 26, 28, 29, 30, 33, 34, 35, 36, 37, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51]
        run: 2
      - each:
          first: [21, 22, 24, 27, 15, 17, 20, 10, 12]
          second: [-1, 23, 25, 26, 16, 18, 19, 11, 13]
        run: 2
      - {each: {draw: [TRUE, TRUE]}, run: 2, expect: {stock: [23, 22]}}
      - {set: {first: 14, second: 29}, run: 2, expect: "cards[waste] = -1 AND cards[hand] >= 0"}
      - {each: {first: [6, 8, 3, 5, 2], second: [7, 9, 4, -1, -1]}, run: 2, expect: NOT won}
      - {set: {first: 0, second: 1}, run: 2, expect: {won: TRUE, over: TRUE, score: 29, best: 29, refused: 0}}
      - {set: {draw: TRUE}, run: 2, expect: {why: game_won}}
      - {set: {undo: TRUE}, run: 2, expect: {won: FALSE, score: 27, best: 29}}
    snapshot: [score, stock, "cards[hand]", "cards[waste]", won]
  the stock goes round twice, and undo goes back to the deal:
    steps:
      - wait: NOT busy
      - *deal
      - {set: {draw: TRUE}, run: 2, times: 24}
      - expect: {stock: 0, pass: 1}
      - {set: {draw: TRUE}, run: 2, expect: [stock = 24, pass = 2, "cards[hand] = -1", "cards[waste] = -1"]}
      - {set: {draw: TRUE}, run: 2, expect: "cards[hand] = deck[28]"}
      - {set: {draw: TRUE}, run: 2, times: 24}
      - expect: {stock: 0, refused: 1, why: stock_used_up}
      - {set: {undo: TRUE}, run: 2, times: 50}
      - expect: {stock: 24, pass: 1, refused: 2, why: nothing_to_undo}
  says why it refuses:
    steps:
      - wait: NOT busy
      - {set: {load: TRUE}, run: 2, expect: {why: bad_deck}}
      - *deal
      - each: {first: [28, -1, 5, 22, 22, 15], second: [-1, 21, -1, -1, 24, 16]}
        run: 2
        expect: {why: [no_card, no_card, covered, needs_partner, not_thirteen, covered], score: 0}
  no input breaks a rule:
    steps:
      - wait: NOT busy
      - *deal
    explore: {runs: 8, scans: 300}
  a deck is played to its end with the mouse, and enters the high scores:
    steps: [
      wait: NOT busy, *deal,
      click: {cell: 21}, click: {cell: 22}, click: {cell: 23}, click: {cell: 24}, click: {cell: 25},
      click: {cell: 27}, click: {cell: 26}, click: {cell: 15}, click: {cell: 16}, click: {cell: 17},
      click: {cell: 18}, click: {cell: 20}, click: {cell: 19}, click: {cell: 10}, click: {cell: 11},
      click: {cell: 12}, click: {cell: 13}, click: {cell: 30}, click: {cell: 30}, click: {cell: 14},
      click: {cell: 29}, click: {cell: 6}, click: {cell: 7}, click: {cell: 8}, click: {cell: 9}, click: {cell: 3},
      click: {cell: 4}, click: {cell: 5}, click: {cell: 2}, click: {cell: 0}, click: {cell: 1},
      {run: 2, expect: won, shows: [You won!, Score 29]},
      {keys: [t], shows: 1. 29 won ◂ now},
      {keys: [esc, n], wait: NOT busy}, *deal,
      {click: {cell: 21}, run: 2},
      {keys: [t], shows: [1. 29 won, "2.  1     ◂ now", "3.  -"]},
      {click: Close},
      {keys: [n], shows: Give up this game},
      {keys: [y], wait: NOT busy}, *deal,
      click: {cell: 22}, click: {cell: 23},
      {run: 2, expect: {place.score: [29, 2, 1, 0, 0], place.won: [TRUE, FALSE, FALSE, FALSE, FALSE]}},
    ]
  right from the stock is the hand:
    steps:
      - wait: NOT busy
      - *deal
      - {keys: [enter, right, enter], run: 2, expect: [stock = 23, "cards[hand] = 24"]}
      - {click: {cell: 26}, run: 2, expect: [score = 2, "cards[hand] = -1"]}
      - {keys: [h, b], click: {cell: 0}, run: 2, shows: That card is}
  a game with no moves left says so:
    steps:
      - wait: NOT busy
      - set:
          load: TRUE
          deck: [4, 5, 6, 7, 8, 9, 10, 11, 12, 17, 18, 19, 20, 21, 22, 23, 24, 25, 37, 38, 51, 0, 13, 26, 39, 1, 14, 27,
                2, 3, 15, 16, 28, 29, 30, 31, 32, 33, 34, 35, 36, 50, 49, 40, 41, 42, 43, 44, 45, 46, 47, 48]
        run: 2
      - {keys: [d], run: 2, times: 49}
      - {expect: [over, NOT won], shows: No moves are}
      - {click: Play again, wait: NOT busy, expect: NOT over}
