//! What an [`Instance`] offers if it has places: one from a table, a TSPLIB file or `Places`.

use std::path::Path;

use super::{Course, Network};
use crate::error::{Error, Result};
use crate::files;
use crate::instance::{Instance, Replay, Score};
use crate::outputs::{self, Contents};
use crate::proof::Scaling;

impl Instance {
    pub(crate) fn network(&self) -> Option<&Network> {
        self.game.network()
    }

    /// `what` is named in the error.
    fn places(&self, what: &str) -> Result<&Network> {
        self.network().ok_or_else(|| {
            self.refusal(format!(
                "{what} does not apply to {}, only to table and tsplib",
                self.game()
            ))
        })
    }

    fn refusal(&self, why: String) -> Error {
        Error::input(format!("{}: {why}", self.name()))
    }

    fn with_course(mut self, what: &str, change: impl FnOnce(Course) -> Course) -> Result<Self> {
        let course = change(self.places(what)?.course());
        let network = self.game.network_mut().expect("it has places");
        network.set_course(course).map_err(|why| self.refusal(why))?;
        Ok(self)
    }

    /// Asks for an open path, with no leg back to its beginning.
    ///
    /// # Errors
    /// If the instance has no places.
    pub fn with_no_return(self) -> Result<Self> {
        self.with_course("an open path", |course| Course { is_open: true, ..course })
    }

    /// Makes the route begin at the place with this index, which it must then visit.
    ///
    /// # Errors
    /// If there is no such place, or it is the last one or in that one's group.
    pub fn with_first(self, place: usize) -> Result<Self> {
        self.with_course("a first place", |course| Course { first: Some(place), ..course })
    }

    /// Asks for an open path that ends at the place with this index.
    ///
    /// # Errors
    /// If there is no such place, or it is the first one or in that one's group.
    pub fn with_last(self, place: usize) -> Result<Self> {
        let last = Some(place);
        self.with_course("a last place", |course| Course { is_open: true, last, ..course })
    }

    /// Lets the route pass a place again, as on a road network. It then lists every place that it passes.
    ///
    /// # Errors
    /// If there are groups, fixed edges or negative lengths, or distances come from a formula of TSPLIB's.
    pub fn with_revisit(self) -> Result<Self> {
        self.with_course("--revisit", |course| Course { revisits: true, ..course })
    }

    /// How a table was read, such as `6 places; name from City, x from X, y from Y; ignored: Opens`.
    pub fn reading(&self) -> Option<&str> {
        self.network()?.reading.as_deref()
    }

    /// The four rules above, as flags and specs give them.
    pub(crate) fn with_named_course(
        mut self,
        [is_open, revisits]: [bool; 2],
        first: Option<&str>,
        last: Option<&str>,
    ) -> Result<Self> {
        if revisits {
            self = self.with_revisit()?;
        }
        if is_open {
            self = self.with_no_return()?;
        }
        if let Some(place) = first.map(|name| self.index_of(name)).transpose()? {
            self = self.with_first(place)?;
        }
        match last.map(|name| self.index_of(name)).transpose()? {
            Some(place) => self.with_last(place),
            None => Ok(self),
        }
    }

    pub(crate) fn course(&self) -> Course {
        self.network().map(Network::course).unwrap_or_default()
    }

    /// The names of the first and the last place, where they are given.
    pub(crate) fn end_names(&self) -> [Option<String>; 2] {
        let Course { first, last, .. } = self.course();
        [first, last].map(|place| Some(self.network()?.name_of(place?)))
    }

    /// What sets the course apart from a plain tour, such as `no return, first Paris`.
    pub(crate) fn course_described(&self) -> Option<String> {
        self.network()?.course_described()
    }

    /// The name of each place, or its number if it has none. `None` in a game without places.
    pub fn names(&self) -> Option<Vec<String>> {
        self.network().map(|it| (0..it.nodes()).map(|node| it.name_of(node)).collect())
    }

    /// The index of the place with one of the [`Instance::names`].
    ///
    /// # Errors
    /// If there is none. The message suggests the nearest name.
    pub fn index_of(&self, name: &str) -> Result<usize> {
        self.places("a named place")?.node_named(name).map_err(|why| self.refusal(why))
    }

    /// The route that visits the places with these indices, for [`Instance::replay`],
    /// [`Instance::svg`] and [`Options::start`](crate::Options::start).
    ///
    /// # Errors
    /// If an index is out of range, or the instance has no places.
    pub fn route_of(&self, order: &[usize]) -> Result<String> {
        let network = self.places("an order of places")?;
        network.check_indices(order.iter().copied()).map_err(|why| self.refusal(why))?;
        Ok(network.spell(order.iter().copied()))
    }

    /// Judges the route that visits the places with these indices. A tour returns by itself.
    ///
    /// ```
    /// # fn main() -> chemman::Result<()> {
    /// let triangle = chemman::Places::plane([[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]]).build()?;
    /// assert_eq!(triangle.replay_order(&[2, 0, 1])?.length, Some(12.0));
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// As for [`Instance::route_of`].
    pub fn replay_order(&self, order: &[usize]) -> Result<Replay> {
        self.replay(&self.route_of(order)?)
    }

    /// What a length of 1 adds to the score: a power of ten. `None` in a game without places.
    ///
    /// A run takes another scale if this one turns out not to do: see
    /// [`Solution::scale`](crate::Solution::scale).
    pub fn scale(&self) -> Option<f64> {
        self.network().map(Network::scale)
    }

    pub(crate) fn scaling(&self) -> Scaling {
        self.network().map(Network::scaling).unwrap_or_default()
    }

    /// The same instance in another scale, or `None` if it has that one.
    pub(crate) fn rescaled(&self, scaling: Scaling) -> std::result::Result<Option<Self>, String> {
        if scaling == self.scaling() {
            return Ok(None);
        }
        let network = self.network().ok_or("it has a scale, which this game has not")?;
        Ok(Some(Self::new(self.kind, self.name().into(), Box::new(network.rescaled(scaling)?))))
    }

    /// The same for the scale of a score.
    pub(crate) fn rescaled_like(&self, score: &Score) -> std::result::Result<Option<Self>, String> {
        self.rescaled(score.scaling(self.scaling()))
    }

    /// From a bound on the score, such as a verified one, to one on the unrounded problem: no route's
    /// length and missed prizes add up to less. `None` in a game without places.
    pub fn length_bound(&self, bound: &Score) -> Option<f64> {
        let units = Scaling { merged: self.scaling().merged, ..bound.scaling(self.scaling()) };
        let rescaled = self.rescaled(units).ok()?;
        Some(rescaled.as_ref().unwrap_or(self).network()?.length_bound(bound.value()))
    }

    /// Writes a route to a file, atomically. For places, the extension `.csv` or `.tsv` picks a table
    /// of them in order, `.geojson` a map if they are on the globe, and `.tour` a TSPLIB tour.
    ///
    /// # Errors
    /// If the file cannot be written, is the instance's own, or has the extension of another format.
    pub fn save_route(&self, path: impl AsRef<Path>, route: &str) -> Result<()> {
        let path = path.as_ref();
        self.check_route_path(path)?;
        files::write(path, self.route_file(&self.parse_route(route)?, path))
    }

    /// Fails if no route of this instance may be written to `path`.
    pub(crate) fn check_route_path(&self, path: &Path) -> Result<()> {
        self.file.protect("the instance", path)?;
        let extensions: &[_] = match self.network() {
            Some(network) if network.is_on_globe() => {
                &["csv", "tsv", "geojson", "tour", "route", "txt"]
            }
            Some(_) => &["csv", "tsv", "tour", "route", "txt"],
            None => &["route", "out", "txt"],
        };
        Contents { called: "this route", extensions }.check_name(path)
    }

    /// The contents of the file at `path` that holds `route`.
    pub(crate) fn route_file(&self, route: &str, path: &Path) -> String {
        match self.network() {
            Some(network) => network.route_file_as(route, outputs::extension(path)),
            None => self.game.route_file(route),
        }
    }
}
