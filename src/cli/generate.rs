//! `chemman generate`.

use std::path::{Path, PathBuf};

use super::{Exit, arguments, output};
use crate::error::{Error, Result};
use crate::games::{KINDS, Kind, Recipe};

/// Make a random maze or other instance; the same arguments give the same one
#[derive(clap::Args)]
#[command(after_help = kinds())]
pub(super) struct Args {
    /// The game [default: from the extension of --out, else chemman]
    #[arg(long, value_parser = arguments::games())]
    game: Option<String>,
    /// The kind of instance, from the list below [default: the extension of --out if that is one,
    /// else the game's first]
    #[arg(long)]
    kind: Option<String>,
    /// The side of the grid [default: to suit the coins]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// How many coins, foods or cities [default: to suit the size]
    #[arg(long, value_name = "N", visible_alias = "items")]
    coins: Option<usize>,
    /// Seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Make the QR code of this text instead
    #[arg(long, conflicts_with_all = ["kind", "size", "coins", "seed"], allow_hyphen_values = true)]
    text: Option<String>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn kinds() -> String {
    let line = |kind: &&Kind| format!("\n  {:10} {}", kind.name, kind.styles.join(", "));
    format!("Kinds:{}", KINDS.iter().map(line).collect::<String>())
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (game, out) = (args.game.as_deref(), args.out.as_deref().unwrap_or(Path::new("")));
    let extension = out.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("png") {
        return Err(Error::input("generate writes text, not a PNG; `chemman view` draws pictures"));
    }
    let text = match &args.text {
        Some(message) => Kind::encoding(game, message)?.1,
        None => {
            let kind = Kind::choose(game, out)?;
            let named = kind.styles.iter().find(|style| extension.eq_ignore_ascii_case(style));
            let style = args.kind.as_deref().or(named.copied()).unwrap_or_default();
            kind.make(Recipe { style, size: args.size, items: args.coins, seed: args.seed })?
        }
    };
    output::deliver(args.out.as_deref(), text)?;
    Ok(Exit::Done)
}
