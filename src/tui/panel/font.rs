//! Large letters, five dots high. A dot is one column wide and half a line high.

use crate::panel::{ACROSS, DOWN};

const HEIGHT: i32 = 5;
const MAX_BYTES: usize = 256;

/// Each line has a row of every character in the first, with a space between characters.
const SHEETS: [(&str, [&str; HEIGHT as usize]); 4] = [
    (
        "0123456789 .,:!?-+/%",
        [
            "### .#. ### ### #.# ### ### ### ### ### . . .. . # ### ... ... ..# #.#",
            "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# . . .. # # ..# ... .#. ..# ..#",
            "#.# .#. ### .## ### ### ### ..# ### ### . . .. . # .## ### ### .#. .#.",
            "#.# .#. #.. ..# ..# ..# #.# ..# #.# ..# . . .# # . ... ... .#. #.. #..",
            "### ### ### ### ..# ### ### ..# ### ### . # #. . # .#. ... ... #.. #.#",
        ],
    ),
    (
        "ABCDEFGHIJKLM",
        [
            ".#. ##. .## ##. ### ### .### #.# ### ..# #.# #.. #...#",
            "#.# #.# #.. #.# #.. #.. #... #.# .#. ..# #.# #.. ##.##",
            "### ##. #.. #.# ##. ##. #.## ### .#. ..# ##. #.. #.#.#",
            "#.# #.# #.. #.# #.. #.. #..# #.# .#. #.# #.# #.. #...#",
            "#.# ##. .## ##. ### #.. .##. #.# ### .#. #.# ### #...#",
        ],
    ),
    (
        "NOPQRSTUVWXYZ",
        [
            "#..# .##. ##. .##. ##. .## ### #.# #.# #...# #.# #.# ###",
            "##.# #..# #.# #..# #.# #.. .#. #.# #.# #...# #.# #.# ..#",
            "#.## #..# ##. #..# ##. .#. .#. #.# #.# #.#.# .#. .#. .#.",
            "#..# #..# #.. #.#. #.# ..# .#. #.# #.# ##.## #.# .#. #..",
            "#..# .##. #.. .#.# #.# ##. .#. ### .#. #...# #.# .#. ###",
        ],
    ),
    (
        "♠♥♦♣×☺☹",
        [
            "..#.. .#.#. ..#.. .###. #...# .#.#. .#.#.",
            ".###. ##### .###. .###. .#.#. .#.#. .#.#.",
            "##### ##### ##### ##### ..#.. ..... .....",
            "##### .###. .###. ##.## .#.#. #...# .###.",
            "..#.. ..#.. ..#.. ..#.. #...# .###. #...#",
        ],
    ),
];

pub struct Lettering {
    /// In dots of the screen.
    pub size: [i32; 2],
    scale: i32,
    /// In dots of the font.
    inked: Vec<[i32; 2]>,
}

fn rows_of(character: char) -> Option<[&'static str; HEIGHT as usize]> {
    SHEETS.iter().find_map(|(characters, rows)| {
        let place = characters.chars().position(|known| known == character.to_ascii_uppercase())?;
        Some(rows.map(|row| row.split(' ').nth(place).unwrap_or_default()))
    })
}

impl Lettering {
    /// `None` at scale 0, and for text that is long or has a character that the font lacks.
    pub fn new(text: &str, scale: i32) -> Option<Lettering> {
        if scale == 0 || text.len() > MAX_BYTES {
            return None;
        }
        let (mut inked, mut size) = (Vec::new(), [0, 0]);
        for line in text.trim_end().lines() {
            let mut left = 0;
            for rows in line.chars().map(rows_of) {
                for (y, row) in (size[DOWN]..).zip(rows?) {
                    inked.extend((left..).zip(row.bytes()).filter(|&(_, dot)| dot == b'#').map(|(x, _)| [x, y]));
                }
                left += rows?[0].len() as i32 + 1;
            }
            size = [size[ACROSS].max(left), size[DOWN] + HEIGHT + 1];
        }
        (!inked.is_empty()).then_some(Lettering { size: size.map(|size| (size - 1) * scale), scale, inked })
    }

    /// The columns and lines that it takes.
    pub fn room(&self) -> [i32; 2] {
        [self.size[ACROSS], (self.size[DOWN] + 1) / 2]
    }

    pub fn dots(&self) -> impl Iterator<Item = [i32; 2]> {
        let scale = self.scale;
        let square =
            move |&[x, y]: &[i32; 2]| (0..scale * scale).map(move |n| [x * scale + n % scale, y * scale + n / scale]);
        self.inked.iter().flat_map(square)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_is_a_rectangle_unlike_any_other() {
        let all: Vec<_> = SHEETS.iter().flat_map(|(characters, _)| characters.chars()).filter_map(rows_of).collect();
        for (place, rows) in all.iter().enumerate() {
            assert!(rows.iter().all(|row| !row.is_empty() && row.len() == rows[0].len()), "{rows:?}");
            assert!(!all[..place].contains(rows), "{rows:?}");
        }
    }

    #[test]
    fn text_that_the_font_lacks_stays_small() {
        assert_eq!(Lettering::new("15", 2).map(|text| (text.size, text.room())), Some(([14, 10], [14, 5])));
        assert!([("é", 1), ("", 1), ("1", 0)].iter().all(|&(text, scale)| Lettering::new(text, scale).is_none()));
    }
}
