//! A window on something larger, which follows a cursor until it is scrolled by hand.

use crate::panel::{ACROSS, Area, DOWN};

#[derive(Clone, Copy, Default)]
pub struct Scroll {
    pub offset: [i32; 2],
    /// Where it was on the screen in the last frame, and the size of what it showed.
    pub window: Area,
    pub extent: [i32; 2],
    followed: Option<(Area, [i32; 2])>,
}

impl Scroll {
    /// The part of an area that is left for the contents, once there is room for the marks of any scrolling.
    pub fn window_in(area: Area, extent: [i32; 2]) -> Area {
        let mut window = area;
        for along in [DOWN, ACROSS, DOWN] {
            if extent[along] > window.size[along] && area.size[1 - along] >= 3 {
                window.size[1 - along] = area.size[1 - along] - 1;
            }
        }
        window
    }

    pub fn resize(&mut self, window: Area, extent: [i32; 2]) {
        (self.window, self.extent) = (window, extent);
        self.move_by([0, 0]);
    }

    /// Brings `target` into sight if it or the window's size has changed, and tells whether that took a move.
    pub fn follow(&mut self, target: Option<Area>) -> bool {
        let followed = std::mem::replace(&mut self.followed, target.map(|target| (target, self.window.size)));
        let Some(target) = target.filter(|_| followed != self.followed) else { return false };
        let by = [ACROSS, DOWN].map(|along| {
            let (old, size) = (self.offset[along], self.window.size[along]);
            let nearest = old.max(target.end(along) - size).min(target.at[along]);
            let is_jump = nearest != old && (followed.is_none() || (nearest - old).abs() > size / 2);
            let centred = target.at[along] - (size - target.size[along]).max(0) / 2;
            (if is_jump { centred } else { nearest }) - old
        });
        self.move_by(by) != [0, 0]
    }

    /// Moves by most of a window, and gives how far it went.
    pub fn turn(&mut self, along: usize, way: i32) -> [i32; 2] {
        let mut by = [0, 0];
        by[along] = way * (self.window.size[along] * 3 / 4).max(1);
        self.move_by(by)
    }

    /// Gives how far it went.
    pub fn move_by(&mut self, by: [i32; 2]) -> [i32; 2] {
        [ACROSS, DOWN].map(|along| {
            let old = self.offset[along];
            self.offset[along] = (old + by[along]).min(self.extent[along] - self.window.size[along]).max(0);
            self.offset[along] - old
        })
    }

    pub fn can_move(&self, along: usize) -> bool {
        self.extent[along] > self.window.size[along]
    }

    /// Where the top left corner of the whole is on the screen, or off it.
    pub fn origin(&self) -> [i32; 2] {
        [ACROSS, DOWN].map(|along| self.window.at[along] - self.offset[along])
    }
}
