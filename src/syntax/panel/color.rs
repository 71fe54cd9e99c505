//! Colours as panels write them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    /// The terminal's own.
    Default,
    /// Of the terminal's 256; the first sixteen have names.
    Indexed(u8),
    Rgb(u8, u8, u8),
}

impl Color {
    pub const NAMES: [&str; 16] = [
        "black",
        "red",
        "green",
        "yellow",
        "blue",
        "magenta",
        "cyan",
        "gray",
        "dark_gray",
        "light_red",
        "light_green",
        "light_yellow",
        "light_blue",
        "light_magenta",
        "light_cyan",
        "white",
    ];

    pub fn parse(text: &str) -> Option<Color> {
        let name = text.trim().to_ascii_lowercase().replace(['-', ' '], "_").replace("grey", "gray");
        if let Some(digits) = name.strip_prefix('#') {
            let well_formed = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok().filter(|_| well_formed)?.to_be_bytes();
            return Some(Color::Rgb(red, green, blue));
        }
        if name == "default" {
            return Some(Color::Default);
        }
        let named = Color::NAMES.iter().position(|known| *known == name).map(|place| place as u8);
        named.or_else(|| text.trim().parse().ok()).map(Color::Indexed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_names_numbers_or_hex() {
        let read = ["Dark grey", "200", "#FF8000", "default"].map(Color::parse);
        assert_eq!(read, [Color::Indexed(8), Color::Indexed(200), Color::Rgb(255, 128, 0), Color::Default].map(Some));
        assert_eq!(["256", "#f80", "#+f8000", "puce", ""].map(Color::parse), [None; 5]);
    }
}
