//! The hash space as a row of pieces: heavy values, and the stretches of light values between them.

use std::ops::Range;

use super::{Contents, Position, ValueTree};

/// One logical partition, or a stretch of light values that can be cut anywhere.
pub struct Piece {
    pub start: Position,
    pub contents: Contents,
    /// The nodes of the tree that it lies under, from the first level down. A logical partition's own is last.
    pub ancestry: Vec<usize>,
    /// How far a stretch reaches, at the level after those of `ancestry`.
    pub width: f64,
}

/// Lists, in hash order, what lies in a span of the level under `ancestry`. `heavy` are the nodes in that
/// span, and `light` is spread evenly over the whole level.
pub fn list(
    tree: &ValueTree,
    ancestry: &[usize],
    heavy: &[usize],
    span: Range<f64>,
    light: Contents,
    pieces: &mut Vec<Piece>,
) {
    let mut from = span.start;
    for &index in heavy {
        let node = &tree.nodes[index];
        pieces.push(light_stretch(tree, ancestry, from..node.position, light));
        let inner = [ancestry, &[index]].concat();
        if inner.len() == tree.depth {
            let start = position(tree, ancestry, node.position);
            pieces.push(Piece { start, contents: node.contents, ancestry: inner, width: 0.0 });
        } else {
            list(tree, &inner, &node.children, 0.0..1.0, tree.light_contents(index), pieces);
        }
        from = node.position.next_up();
    }
    pieces.push(light_stretch(tree, ancestry, from..span.end, light));
}

fn light_stretch(tree: &ValueTree, ancestry: &[usize], span: Range<f64>, light: Contents) -> Piece {
    let width = (span.end - span.start).max(0.0);
    Piece {
        start: position(tree, ancestry, span.start),
        contents: Contents::default().plus(light, width),
        ancestry: ancestry.to_vec(),
        width,
    }
}

fn position(tree: &ValueTree, ancestry: &[usize], at_next_level: f64) -> Position {
    let mut position = Position::default();
    for (level, &node) in ancestry.iter().enumerate() {
        position[level] = tree.nodes[node].position;
    }
    position[ancestry.len()] = at_next_level;
    position
}
