//! `chemman view`.

mod findings;

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::arguments::{LimitArgs, Source, check_one_standard_input, check_output};
use super::engine::SettingArgs;
use super::{Exit, live, output};
use crate::error::{Error, Result};
use crate::files;
use crate::instance::Instance;
use crate::methods::{Options, root_picture, solve};
use crate::outputs::{Contents, Input};
use crate::solver::problem::Termination;
use crate::view::{self, Format, NamedRoute, Theme, scene};
use findings::{Findings, relaxation_panel};

/// Replay a route in a web page, or draw it as a picture or an animation
///
/// The page is one HTML file that works offline. In it you can also edit the route, play with the
/// arrow keys and open other mazes. Pictures work for every game, and the page for Chem-Man.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("solver").multiple(true),
    mut_arg("time_limit", |arg| arg.requires("solver")),
    mut_arg("threads", |arg| arg.requires("solver")),
    mut_arg("seed", |arg| arg.requires("solver")),
    mut_arg("set", |arg| arg.requires("solver"))
)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    /// The route to show; it need not be valid
    route_file: Option<PathBuf>,
    /// Where to write: .html, .svg, .png, .pdf or .gif [default: NAME.view.html in this folder, or
    /// NAME.view.svg for a relaxation or a game with no page]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Open the result in the browser
    #[arg(long)]
    open: bool,
    /// Show a second route beside the first
    #[arg(long, value_name = "ROUTE_FILE")]
    compare: Option<PathBuf>,
    /// The colours of a picture
    #[arg(long, value_enum, default_value_t = Theme::Dark)]
    theme: Theme,
    /// Solve first, and show the proven bound; the solver's route stands beside one of yours
    #[arg(long, group = "solver")]
    solve: bool,
    /// Draw the fractional solution at the root of branch-and-cut, beside any routes
    #[arg(long, group = "solver")]
    relaxation: bool,
    /// Mark on the page where each route loses, as `chemman review` finds it
    #[arg(long, group = "solver", requires = "route_file", conflicts_with = "relaxation")]
    review: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    settings: SettingArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let started = Instant::now();
    let instance = args.source.load()?;
    let (path, format) = args.target(&instance)?;
    if args.review && format != Format::Html {
        instance.reviewable()?.stages("");
        return Err(Error::input("--review marks the page, so --out must end in .html"));
    } else if format != Format::Html {
        // An instance that cannot be drawn is refused now, and not after a long solve.
        scene(&instance, None)?;
    }
    let findings = args.findings(&instance, started)?;
    let picture = || findings.picture(&instance, args.theme);
    let contents = match format {
        Format::Html => {
            view::page(&instance, &findings.routes, findings.bound.as_ref(), findings.stop)?.into()
        }
        Format::Svg => picture()?.svg()?.into(),
        Format::Png => picture()?.png()?,
        Format::Pdf => picture()?.pdf()?,
        Format::Gif => picture()?.gif()?,
    };
    output::deliver(Some(&path), contents)?;
    if !files::is_standard_stream(&path) {
        for route in &findings.routes {
            output::print_line(findings.describe(&instance, route).join(": "))?;
        }
        if let Some(relaxation) = &findings.relaxation {
            output::print_line(relaxation_panel(&instance, relaxation)?.caption.join(": "))?;
        }
        output::print_line(format_args!("wrote {}", path.display()))?;
    }
    if args.open {
        open(&path);
    }
    Ok(Exit::Done)
}

/// The file is written by now, so a failure is only a warning.
fn open(path: &Path) {
    // Behind `./`, a name cannot be taken for an option or a web address.
    if let Err(cause) = opener::open_browser(Path::new(".").join(path)) {
        let path = path.display();
        output::warn(format_args!("cannot open {path}: {cause}; open it yourself, or set BROWSER"));
    }
}

impl Args {
    /// Where to write, and in which format.
    fn target(&self, instance: &Instance) -> Result<(PathBuf, Format)> {
        let has_page = instance.kind.has_replay_page && !self.relaxation;
        let (usual, extension) =
            if has_page { (Format::Html, "html") } else { (Format::Svg, "svg") };
        let path = self.out.clone().unwrap_or_else(|| {
            let file = Some(&self.source.file).filter(|file| !files::is_standard_stream(file));
            let mut name =
                file.and_then(|file| file.file_stem()).unwrap_or("maze".as_ref()).to_owned();
            name.push(format!(".view.{extension}"));
            name.into()
        });
        if files::is_standard_stream(&path) {
            let conflict = || Error::input("--open needs a file, not standard output");
            return if self.open { Err(conflict()) } else { Ok((path, usual)) };
        }
        let refuse = |why: &str| Err(Error::input(format!("{}: {why}", path.display())));
        let format = match Format::of(&path) {
            Some(Format::Html | Format::Gif) | None if self.relaxation => {
                return refuse("with --relaxation, --out must end in .svg, .png or .pdf");
            }
            Some(format) if has_page || format != Format::Html => format,
            None if has_page => return refuse("--out must end in .html, .svg, .png, .pdf or .gif"),
            None => return refuse("--out must end in .svg, .png, .pdf or .gif"),
            Some(_) => {
                let game = instance.game();
                return refuse(&format!(
                    "{game} has no replay page; end --out in .svg, .png, .pdf or .gif for a picture"
                ));
            }
        };
        for route in self.route_files() {
            Input::at(route).protect("a route to show", &path)?;
        }
        let contents = Contents { called: "this view", extensions: format.extensions() };
        check_output(instance, &path, contents)?;
        Ok((path, format))
    }

    fn route_files(&self) -> impl Iterator<Item = &Path> {
        self.route_file.iter().chain(&self.compare).map(PathBuf::as_path)
    }

    fn findings(&self, instance: &Instance, started: Instant) -> Result<Findings> {
        if self.compare.is_some() && self.route_file.is_none() && !self.solve {
            return Err(Error::input("--compare needs a first route: give ROUTE_FILE or --solve"));
        }
        check_one_standard_input(self.route_files())?;
        let load = |path: &Path| {
            let name = files::short_label(path);
            self.source.load_route(instance, path).map(|moves| NamedRoute {
                name,
                moves,
                review: None,
            })
        };
        let routes = self.route_files().map(load).collect::<Result<_>>()?;
        let mut findings =
            Findings { routes, bound: None, stop: None, relaxation: None, failure: None };
        if !self.relaxation && !self.solve && !self.review {
            return Ok(findings);
        }
        let options = self.settings.apply(self.limits.options(started))?;
        if self.relaxation {
            let root = live::watch(options.clone(), |options| root_picture(instance, options));
            findings.relaxation = Some(root?);
        }
        if self.review {
            findings.review(instance, &options, usize::from(self.solve))?;
        }
        if self.solve {
            let options = Options { start: findings.best_route_file(instance), ..options };
            let solution = live::watch(options, |options| solve(instance, options))?;
            output::warn_if_numerical(solution.termination);
            if let Some(moves) = solution.route {
                let route = NamedRoute { name: solution.method.into(), moves, review: None };
                findings.routes.insert(usize::from(self.route_file.is_some()), route);
                // Two routes of the user's leave no room for it.
                if findings.routes.len() > 2 {
                    findings.routes.remove(1);
                }
            } else {
                let failure = format!("no route: the status is {}", solution.status);
                output::warn(&failure);
                findings.failure = Some(failure);
            }
            findings.bound = solution
                .bound
                .into_iter()
                .chain(findings.bound)
                .reduce(|a, b| if instance.kind.sense.prefers(&a, &b) { b } else { a });
            findings.stop = Some(solution.termination).filter(|&it| it != Termination::Proven);
        }
        Ok(findings)
    }
}
