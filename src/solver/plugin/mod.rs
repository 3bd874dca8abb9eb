//! Your own cuts, constraints, branching and heuristics in `branch-cut`.
//!
//! Implement one of the four traits, and give it a name in [`Options`](crate::Options). The
//! solver's own parts implement the same traits. `docs/plugins.md` is the guide.
//!
//! Plug-ins speak of *places*, numbered from 0. In a table or a TSPLIB file they are the rows or
//! nodes in order. In a maze, place 0 is the start and the coins follow in reading order.
//!
//! ```
//! use chemman::plugin::{self, Constraint, Row, Tour};
//!
//! /// The tour may not go straight from one of these places to the other.
//! struct Apart(usize, usize);
//!
//! impl Constraint for Apart {
//!     fn check(&self, tour: &Tour) -> plugin::Result<Vec<Row>> {
//!         let row = Row::at_most(0.0).between([self.0], [self.1], 1.0);
//!         Ok(if row.holds_for(tour) { vec![] } else { vec![row] })
//!     }
//! }
//!
//! # fn main() -> chemman::Result<()> {
//! let square = chemman::Instance::parse("table", "x,y\n0,0\n3,0\n3,4\n0,4")?;
//! let options = chemman::Options::default().constraint("apart", Apart(0, 1));
//! assert_eq!(chemman::solve(&square, &options)?.length, Some(18.0));
//! # Ok(())
//! # }
//! ```

mod guard;
mod host;
mod legend;
mod named;
mod row;
mod translate;
mod view;

pub use super::branching::Candidate;
pub(crate) use host::Host;
pub(crate) use legend::{Legend, Units};
pub(crate) use named::Plugins;
pub use row::Row;
pub use view::{LpSolution, Tour};

/// What a plug-in returns. An error or a panic ends the run with an error of the kind
/// [`ErrorKind::Plugin`](crate::ErrorKind::Plugin).
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Finds cuts: rows that every tour obeys, and that the LP's solution does not.
pub trait Separator {
    /// It is called in each round of cuts in which few subtours are left. Rows that are not
    /// violated are dropped. One that the best tour violates is an error.
    ///
    /// # Errors
    /// Any error ends the run.
    fn separate(&self, lp: &LpSolution<'_>) -> Result<Vec<Row>>;

    /// Whether it gives only [`Row::subtour`], [`Row::comb`] and [`Row::star`], which a proof and
    /// a checkpoint can hold.
    fn is_provable(&self) -> bool {
        false
    }
}

/// Says which tours count. The result is then optimal among those.
pub trait Constraint {
    /// No rows if the tour counts. If not, rows that every tour that counts obeys, of which this
    /// tour must violate one. It sees the tours of every source.
    ///
    /// # Errors
    /// Any error ends the run.
    fn check(&self, tour: &Tour) -> Result<Vec<Row>>;

    /// More such rows, which a fractional solution violates. They only make the search faster.
    ///
    /// # Errors
    /// Any error ends the run.
    fn separate(&self, _lp: &LpSolution<'_>) -> Result<Vec<Row>> {
        Ok(Vec::new())
    }
}

/// Divides a node whose solution is fractional.
pub trait Brancher {
    /// There is at least one candidate. `None` leaves the choice to the next brancher, and at last
    /// to the solver.
    ///
    /// # Errors
    /// Any error ends the run.
    fn branch(&self, lp: &LpSolution<'_>, candidates: &[Candidate]) -> Result<Option<Branching>>;

    /// Whether it only picks candidates, which a proof and a checkpoint can hold.
    fn is_provable(&self) -> bool {
        false
    }
}

/// Makes tours of the LP's solutions.
pub trait Heuristic {
    /// It is called at the end of each node, and in each round of cuts after the first few. The
    /// tour is scored and checked like any other.
    ///
    /// # Errors
    /// Any error ends the run.
    fn propose(&self, lp: &LpSolution<'_>) -> Result<Option<Proposal>>;
}

/// How a [`Brancher`] divides a node.
#[derive(Debug)]
pub struct Branching(pub(super) Choice);

#[derive(Debug)]
pub(super) enum Choice {
    Candidate(Candidate),
    /// With the LP values that strong branching expects of the children.
    Tried(Candidate, [f64; 2]),
    Rows(Box<[Row; 2]>),
}

impl Branching {
    /// On one of the candidates that the brancher was given.
    pub fn on(candidate: &Candidate) -> Self {
        Self(Choice::Candidate(candidate.clone()))
    }

    /// Into a child for each row. Every tour must obey at least one, and the LP's solution neither.
    pub fn split(first: Row, second: Row) -> Self {
        Self(Choice::Rows(Box::new([first, second])))
    }
}

/// A tour from a [`Heuristic`].
#[derive(Debug)]
pub struct Proposal(Proposed);

#[derive(Debug)]
enum Proposed {
    Order(Vec<usize>),
    Built(Vec<super::problem::Tour>),
}

impl Proposal {
    /// The tour that visits these places in order.
    pub fn new(order: impl IntoIterator<Item = usize>) -> Self {
        Self(Proposed::Order(order.into_iter().collect()))
    }

    pub(super) fn built(tours: Vec<super::problem::Tour>) -> Self {
        Self(Proposed::Built(tours))
    }
}
