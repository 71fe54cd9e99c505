//! How much room widgets need, and how it is shared among them.

/// The room that a widget needs in one direction.
#[derive(Clone, Copy, Default)]
pub struct Need {
    pub least: i32,
    pub wanted: i32,
    pub grows: bool,
}

impl Need {
    pub fn between(least: i32, wanted: i32) -> Need {
        Need { least: least.min(wanted), wanted, grows: false }
    }

    pub fn exactly(size: i32) -> Need {
        Need::between(size, size)
    }

    pub fn widest(needs: impl Iterator<Item = Need>) -> Need {
        needs.fold(Need::default(), |a, b| a.combined(b, i32::max))
    }

    pub fn in_line(needs: impl Iterator<Item = Need>, gap: i32) -> Need {
        needs.reduce(|a, b| a.combined(b, |a, b| (a + gap + b).min(1 << 29))).unwrap_or_default()
    }

    pub fn combined(self, other: Need, by: impl Fn(i32, i32) -> i32) -> Need {
        Need {
            least: by(self.least, other.least),
            wanted: by(self.wanted, other.wanted),
            grows: self.grows || other.grows,
        }
    }

    /// What it takes of the room on offer.
    pub fn within(self, room: i32) -> i32 {
        if self.grows { room } else { self.wanted.min(room) }.max(self.least)
    }
}

/// Each gets its least, then equal shares up to what it wants; what is left goes to those that grow.
pub fn share(needs: &[Need], room: i32) -> Vec<i32> {
    let mut sizes: Vec<i32> = needs.iter().map(|need| need.least).collect();
    let mut spare = sizes.iter().fold(room, |spare, size| (spare - size).max(0));
    let wanting = |need: &Need| need.wanted - need.least;
    let growing = |need: &Need| if need.grows { i32::MAX } else { 0 };
    for appetite in [&wanting as &dyn Fn(&Need) -> i32, &growing] {
        let mut takers: Vec<usize> = (0..needs.len()).filter(|&place| appetite(&needs[place]) > 0).collect();
        takers.sort_by_key(|&place| appetite(&needs[place]));
        for (served, &place) in takers.iter().enumerate() {
            let given = appetite(&needs[place]).min(spare / (takers.len() - served) as i32);
            sizes[place] += given;
            spare -= given;
        }
    }
    sizes
}
