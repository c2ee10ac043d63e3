//! The lines of text above and below a drawing.

use super::scene::{GREY, LABEL_SIZE, Scene};

pub(crate) struct Captions<'a> {
    pub title: Option<&'a str>,
    /// The key says how to read the drawing.
    pub has_key: bool,
}

impl Captions<'_> {
    /// The top and the height of what they leave for the drawing.
    pub(super) fn room(&self, scene: &Scene) -> (f64, f64) {
        let [above, below] =
            [self.title.is_some(), self.has_key].map(|is_there| if is_there { 50.0 } else { 8.0 });
        (above, scene.height() - above - below)
    }

    pub(super) fn draw(&self, scene: &mut Scene, key: &str) {
        scene.title(self.title);
        if self.has_key {
            scene.caption(key, scene.height() - 22.0, LABEL_SIZE, GREY);
        }
    }
}
