//! The paths that a scanner has met, each with its column and a guess at the property that follows it.

use wide::u8x16;

use super::token::load;
use crate::data::{Cell, Path, ValueHash};
use crate::sketch::ByHash;

/// More than a block of ordinary records can name. Only one huge record with ids for names gets here.
const MOST_NODES: usize = 100_000;
/// Past this, the tree is forgotten between blocks.
const KEPT_NODES: usize = 4096;
const GUESS_BYTES: usize = 32;

pub type NodeId = u32;
pub const ROOT: NodeId = 0;

/// The bytes that last led from one value to the next, such as `,"name":`.
#[derive(Clone, Copy)]
pub struct Guess {
    bytes: [u8; GUESS_BYTES],
    /// A bit for each byte that has to match.
    mask: u32,
    pub length: u16,
    /// White space and long escapes among those bytes.
    pub saved: u16,
    pub node: NodeId,
}

impl Guess {
    /// JSON text never holds this byte.
    const NONE: Self = Self { bytes: [0xff; GUESS_BYTES], mask: u32::MAX, length: 0, saved: 0, node: ROOT };

    #[inline]
    pub fn new(text: &[u8], from: usize, to: usize, saved: usize, node: NodeId) -> Self {
        match to - from {
            length @ 1..=GUESS_BYTES => Self {
                bytes: load(text, from),
                mask: u32::MAX >> (GUESS_BYTES - length),
                length: length as u16,
                saved: saved as u16,
                node,
            },
            _ => Self::NONE,
        }
    }

    #[inline(always)]
    pub fn matches(&self, text: &[u8], at: usize) -> bool {
        let found = load::<GUESS_BYTES>(text, at);
        let same = |at| u8x16::from(load::<16>(&found, at)).simd_eq(u8x16::from(load::<16>(&self.bytes, at)));
        !(same(0).to_bitmask() | same(16).to_bitmask() << 16) & self.mask == 0 && self.length > 0
    }
}

#[repr(align(64))]
pub struct Node {
    /// At the first property inside this one, and at the property after it.
    pub guesses: [Guess; 2],
    pub cells: Vec<Cell>,
    /// The row that was last given a cell. It saves a look at the cells.
    last_row: u32,
    pub path: Path,
    children: Vec<NodeId>,
}

pub struct Tree {
    pub nodes: Vec<Node>,
    by_path: ByHash<NodeId>,
}

impl Default for Tree {
    fn default() -> Self {
        Self { nodes: vec![Node::new(Path::default())], by_path: ByHash::default() }
    }
}

impl Node {
    fn new(path: Path) -> Self {
        Self { guesses: [Guess::NONE; 2], cells: Vec::new(), last_row: u32::MAX, path, children: Vec::new() }
    }
}

impl Tree {
    #[inline]
    pub fn child(&mut self, parent: NodeId, name: &[u8]) -> Option<NodeId> {
        let id = Path::child_id(self.nodes[parent as usize].path.id(), name);
        self.by_path.get(&id).copied().or_else(|| self.add(parent, name, id))
    }

    #[cold]
    fn add(&mut self, parent: NodeId, name: &[u8], id: u64) -> Option<NodeId> {
        // Top-level properties are the likeliest keys, so some room is kept for them.
        if self.nodes.len() >= if parent == ROOT { 2 * MOST_NODES } else { MOST_NODES } {
            return None;
        }
        let (node, path) =
            (self.nodes.len() as NodeId, self.nodes[parent as usize].path.child(str::from_utf8(name).ok()?));
        self.nodes[parent as usize].children.push(node);
        self.nodes.push(Node::new(path));
        self.by_path.insert(id, node);
        Some(node)
    }

    #[inline(always)]
    pub fn put(&mut self, node: NodeId, hash: ValueHash, row: u32, at: usize) {
        let (cell, own) = (Cell { hash, row, at: at as u32 }, &mut self.nodes[node as usize]);
        match std::mem::replace(&mut own.last_row, row) == row {
            true => self.replace(node, cell),
            false => own.cells.push(cell),
        }
    }

    /// Of two properties with one name, the last counts.
    #[cold]
    fn replace(&mut self, node: NodeId, cell: Cell) {
        self.erase(node, cell.row);
        self.nodes[node as usize].cells.push(cell);
    }

    /// Forgets what lies at and under a node from `row` on: a repeated name, or a bad record.
    #[cold]
    pub fn erase(&mut self, node: NodeId, row: u32) {
        let cells = &mut self.nodes[node as usize].cells;
        let kept = cells.partition_point(|cell| cell.row < row);
        if kept == cells.len() && node != ROOT {
            return;
        }
        cells.truncate(kept);
        for child in 0..self.nodes[node as usize].children.len() {
            self.erase(self.nodes[node as usize].children[child], row);
        }
    }

    pub fn clear(&mut self) {
        if self.nodes.len() > KEPT_NODES {
            *self = Self::default();
        }
        self.nodes.iter_mut().for_each(|node| node.cells.clear());
    }
}
