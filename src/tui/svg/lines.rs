//! The characters that draw lines and blocks, as rectangles.

/// The size of a character.
pub const WIDTH: u32 = 9;
pub const HEIGHT: u32 = 19;

/// Left, top, width and height.
pub type Rectangle = [u32; 4];

/// Each character, then the thickness of its arms: up, down, left and right.
const ARMS: &str = "─0011 ━0033 │1100 ┃3300 ┌0101 ┐0110 └1001 ┘1010 ╭0101 ╮0110 ╰1001 ╯1010 ┏0303 ┓0330 ┗3003 ┛3030 \
                    ├1101 ┤1110 ┬0111 ┴1011 ┼1111 ┣3303 ┫3330 ┳0333 ┻3033 ╋3333 ┝1103 ┥1130 ┰0311 ┸3011 ╵1000";

/// `None` for a character that is left to the font.
pub fn rectangles(glyph: char) -> Option<Vec<Rectangle>> {
    let (x, y) = (WIDTH / 2, HEIGHT / 2);
    Some(match glyph {
        '▁'..='█' => {
            let height = HEIGHT * (glyph as u32 - '▀' as u32) / 8;
            vec![[0, HEIGHT - height, WIDTH, height]]
        }
        '▀' => vec![[0, 0, WIDTH, HEIGHT - y]],
        '▌' => vec![[0, 0, x, HEIGHT]],
        '▐' => vec![[x, 0, WIDTH - x, HEIGHT]],
        '╌' => vec![[2, y, 5, 1]],
        '╍' => vec![[1, y - 1, 7, 3]],
        '┈' => vec![[1, y, 1, 1], [4, y, 1, 1], [7, y, 1, 1]],
        '╎' => vec![[x, 2, 1, 6], [x, 11, 1, 6]],
        '╏' => vec![[x - 1, 2, 3, 6], [x - 1, 11, 3, 6]],
        _ => {
            let arms = ARMS.split(' ').find_map(|entry| entry.strip_prefix(glyph))?.as_bytes();
            let [up, down, left, right] = [0, 1, 2, 3].map(|arm| u32::from(arms[arm] - b'0'));
            // Each arm reaches across those at right angles to it, which fills the corners.
            let (across, along) = (up.max(down) / 2, left.max(right) / 2);
            let arms = [
                [x - up / 2, 0, up, y + along + 1],
                [x - down / 2, y - along, down, HEIGHT - y + along],
                [0, y - left / 2, x + across + 1, left],
                [x - across, y - right / 2, WIDTH - x + across, right],
            ];
            arms.into_iter().filter(|&[.., width, height]| width > 0 && height > 0).collect()
        }
    })
}
