//! A key's values as nested rectangles, with area for size.

use maud::{Markup, html};

use super::charts::{WIDTH, at, fitted, svg};
use crate::report::Branch;
use crate::report::render::safe_text::shown;
use crate::units::bytes;

const HEIGHT: f64 = 190.0;
const CAPTION: f64 = 16.0;

#[derive(Clone, Copy)]
struct Area {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

fn weight(branches: &[Branch]) -> f64 {
    branches.iter().map(|branch| branch.stored_bytes).sum()
}

/// Halves the branches by weight and the area along its longer side, which keeps rectangles near square.
fn tile<'a>(branches: &'a [Branch], area: Area, tiles: &mut Vec<(&'a Branch, Area)>) {
    let [_, _, ..] = branches else { return tiles.extend(branches.iter().map(|branch| (branch, area))) };
    let cut =
        (1..branches.len()).rfind(|&cut| weight(&branches[..cut]) <= weight(branches) / 2.0).unwrap_or(1);
    let share = weight(&branches[..cut]) / weight(branches);
    let (first, second) = if area.width > area.height {
        let width = area.width * share;
        (Area { width, ..area }, Area { x: area.x + width, width: area.width - width, ..area })
    } else {
        let height = area.height * share;
        (Area { height, ..area }, Area { y: area.y + height, height: area.height - height, ..area })
    };
    tile(&branches[..cut], first, tiles);
    tile(&branches[cut..], second, tiles);
}

fn level(branches: &[Branch], area: Area, class: &str) -> Markup {
    let mut tiles = Vec::new();
    tile(branches, area, &mut tiles);
    html! {
        @for (branch, Area { x, y, width, height }) in tiles {
            @let label = branch.label.as_deref().unwrap_or("smaller values");
            rect class=(if branch.label.is_some() { class } else { "tile rest" }) x=(at(x)) y=(at(y)) width=(at(width)) height=(at(height)) {
                title { (shown(label)) ": " (bytes(branch.stored_bytes)) }
            }
            @if width > 58.0 && height > CAPTION { text x=(at(x + 4.0)) y=(at(y + 12.0)) { (fitted(label, width - 6.0)) } }
            @if width > 24.0 && height > 2.0 * CAPTION && branch.children.iter().any(|child| child.label.is_some()) {
                (level(&branch.children, Area { x: x + 3.0, y: y + CAPTION, width: width - 6.0, height: height - CAPTION - 3.0 }, "tile inner"))
            }
        }
    }
}

pub fn draw(branches: &[Branch]) -> Markup {
    if branches.iter().all(|branch| branch.label.is_none()) {
        return html! { p.quiet { "No value is large enough to stand out." } };
    }
    svg(
        HEIGHT,
        "The largest values, with area for size",
        level(branches, Area { x: 0.0, y: 0.0, width: WIDTH, height: HEIGHT }, "tile"),
    )
}
