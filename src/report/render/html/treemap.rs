//! A key's values as nested rectangles, with area for size.

use maud::{Html, html};

use super::charts::{WIDTH, at, fitted, svg};
use crate::report::Branch;
use crate::report::render::safe_text::shown;
use crate::units::bytes;

const HEIGHT: f64 = 190.0;
const CAPTION: f64 = 16.0;
const MARGIN: f64 = 3.0;
const LEAST_LABELLED_WIDTH: f64 = 58.0;
const LEAST_DIVIDED_WIDTH: f64 = 24.0;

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

fn level(branches: &[Branch], area: Area, class: &str) -> Html {
    let mut tiles = Vec::new();
    tile(branches, area, &mut tiles);
    html! { @for (branch, area) in tiles { (rectangle(branch, area, class)) } }
}

fn rectangle(branch: &Branch, Area { x, y, width, height }: Area, class: &str) -> Html {
    let label = branch.label.as_deref().unwrap_or("smaller values");
    let class = if branch.label.is_some() { class } else { "tile rest" };
    let has_room_for_label = width > LEAST_LABELLED_WIDTH && height > CAPTION;
    let has_room_inside = width > LEAST_DIVIDED_WIDTH && height > 2.0 * CAPTION;
    let inside = Area {
        x: x + MARGIN,
        y: y + CAPTION,
        width: width - 2.0 * MARGIN,
        height: height - CAPTION - MARGIN,
    };
    html! {
        rect class=(class) x=(at(x)) y=(at(y)) width=(at(width)) height=(at(height)) {
            title { (shown(label)) ": " (bytes(branch.stored_bytes)) }
        }
        @if has_room_for_label { text x=(at(x + 4.0)) y=(at(y + 12.0)) { (fitted(label, inside.width)) } }
        @if has_room_inside && branch.children.iter().any(|child| child.label.is_some()) {
            (level(&branch.children, inside, "tile inner"))
        }
    }
}

pub fn draw(branches: &[Branch]) -> Html {
    if branches.iter().all(|branch| branch.label.is_none()) {
        return html! { p.quiet { "No value is large enough to stand out." } };
    }
    svg(
        HEIGHT,
        "The largest values, with area for size",
        level(branches, Area { x: 0.0, y: 0.0, width: WIDTH, height: HEIGHT }, "tile"),
    )
}
