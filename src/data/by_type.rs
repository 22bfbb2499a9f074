//! A property that the documents do not have yet, and that each type of document fills from a path of its own.

use serde::{Deserialize, Serialize};

use super::{Batch, Cell, Column, Path, Value, Values};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ByType {
    /// The path that says which type a document is of.
    pub discriminator: Path,
    /// The hash of a type's name, and its source. A key's name gives none, and leaves them for the data to settle.
    pub sources: Vec<(u64, Path)>,
    /// The source for any other type.
    pub otherwise: Path,
}

/// The cell that one row takes its value from.
pub struct Pick<'a> {
    pub column: Column<'a>,
    pub cell: Cell,
}

/// A filled property's cells in one batch. Each points to a pick, because each source decodes its own values.
struct Filled<'a> {
    cells: Vec<Cell>,
    picks: Vec<Pick<'a>>,
}

impl ByType {
    /// Every path that the value depends on.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(|(_, source)| source).chain([&self.otherwise, &self.discriminator])
    }

    /// One for each of the rows that have their source.
    pub fn picks<'a>(&self, rows: usize, column: impl Fn(&Path) -> Option<Column<'a>>) -> Vec<Pick<'a>> {
        let sources = Vec::from_iter(self.sources.iter().map(|(_, source)| column(source)));
        let mut by_row = vec![column(&self.otherwise); rows];
        for cell in column(&self.discriminator).map_or(&[][..], |types| types.cells) {
            if let Some(place) = self.sources.iter().position(|&(name, _)| name == cell.hash.0) {
                by_row[cell.row as usize] = sources[place];
            }
        }
        let pick = |(row, column): (usize, Option<Column<'a>>)| {
            Some(Pick { cell: *column?.cell(row)?, column: column? })
        };
        by_row.into_iter().enumerate().filter_map(pick).collect()
    }
}

impl Batch<'_> {
    /// Shows `take` this batch with a column for each of these paths that is filled by type. Those come last.
    pub fn with_filled<'p, T>(
        &self,
        paths: impl IntoIterator<Item = &'p Path>,
        take: impl FnOnce(&Batch) -> T,
    ) -> T {
        let fill = |path: &'p Path| {
            let picks = path.by_type()?.picks(self.documents.len(), |source| self.column(source));
            let cells = (0..).zip(&picks).map(|(at, pick)| Cell { at, ..pick.cell }).collect();
            Some((path, Filled { cells, picks }))
        };
        let filled: Vec<(&Path, Filled)> = paths.into_iter().filter_map(fill).collect();
        if filled.is_empty() {
            return take(self);
        }
        let added = filled.iter().map(|(path, filled)| Column { path, cells: &filled.cells, values: filled });
        take(&Batch { columns: self.columns.iter().copied().chain(added).collect(), ..*self })
    }
}

impl Values for Filled<'_> {
    fn scalar(&self, at: u32) -> Value<'_> {
        let Pick { column, cell } = &self.picks[at as usize];
        column.value(cell)
    }
}
