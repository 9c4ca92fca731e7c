//! `isotrope sample`.

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;

use clap::Args;
use isotrope_formats::{OutputFile, PointFormat};
use isotrope_numerics::{Points, Seed, Stream, for_blocks_in_order, require};
use isotrope_sampling::Law;
use serde_json::json;

use crate::arguments::count;
use crate::json::{self, with_list};
use crate::source::{Shape, law_help};
use crate::{Error, Session};

const MAX_NUMBERS: u64 = 1_000_000_000_000;
/// The points of a JSON document are held in memory.
const MAX_JSON_NUMBERS: u64 = 1_000_000;
const QUEUED_BLOCKS: usize = 64;

/// Draw points from a law, as CSV or NPY
#[derive(Args)]
#[command(
    after_help = "Example:\n  isotrope sample --dist simplex --dim 10 -n 1e6 --out points.npy"
)]
pub(crate) struct Sample {
    #[arg(long, value_name = "LAW", help = law_help("The law"))]
    dist: String,
    #[command(flatten)]
    shape: Shape,
    /// The number of points. A shorter sample is the start of a longer one
    #[arg(short = 'n', long, value_parser = count)]
    count: u64,
    /// A .csv or .npy file [default: CSV on standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Sample {
    pub fn run(&self, session: &Session) -> Result<ExitCode, Error> {
        let create =
            |path| Ok::<_, Error>((PointFormat::for_output(path)?, OutputFile::create(path)?));
        let output = self.out.as_deref().map(create).transpose()?;
        let source = self.shape.open(&self.dist, 2, session)?;
        let (law, dim, seed) = (&*source.law, source.law.dim(), Seed::new(session.seed));
        let name = format!("the number of points in dimension {dim}");
        require(&name, self.count, 1..=MAX_NUMBERS / dim as u64)?;
        let mut numbers = Vec::new();
        if let Some((format, mut file)) = output {
            let bar = session.progress(self.count);
            file.write(&format.header(self.count, dim)?)?;
            let rows = |points: &Points, count| (format.rows(points, count), count);
            self.draw(law, seed, rows, |(rows, count)| {
                bar.inc(count as u64);
                Ok(file.write(&rows)?)
            })?;
            file.finish()?;
        } else if session.json {
            let name = "the number of points in JSON, without --out,";
            require(name, self.count, ..=MAX_JSON_NUMBERS / dim as u64)?;
            let rows =
                |points: &Points, count| (0..count).flat_map(|at| points.point(at)).collect();
            self.draw(law, seed, rows, |rows: Vec<f64>| {
                numbers.extend(rows);
                Ok(())
            })?;
        } else {
            session.print(&PointFormat::Csv.header(self.count, dim)?)?;
            let rows = |points: &Points, count| PointFormat::Csv.rows(points, count);
            self.draw(law, seed, rows, |rows| session.print(&rows))?;
        }
        for remark in source.remarks() {
            session.note(&format!("note: {remark}"));
        }
        let settings =
            source.settings(json!({ "count": self.count, "out": json::path(&self.out) }));
        let results = source.results(json!({}));
        if numbers.is_empty() {
            return session.report("sample", settings, results, "");
        }
        let points: Vec<&[f64]> = numbers.chunks(dim).collect();
        session.report("sample", settings, with_list(results, "points", points), "")
    }

    /// Encodes the leading points of each block in parallel, while one thread emits them in order.
    fn draw<T: Send>(
        &self,
        law: &dyn Law,
        seed: Seed,
        encode: impl Fn(&Points, usize) -> T + Sync,
        emit: impl FnMut(T) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let size = Points::block_count(law.dim()) as u64;
        let block = |stream: Stream| {
            let count = size.min(self.count - stream.block() * size);
            let mut points = Points::block(law.dim());
            law.sampler(stream)(&mut points);
            encode(&points, count as usize)
        };
        let (seed, blocks) = (seed.named("sample"), 0..self.count.div_ceil(size));
        let (queue, encoded) = mpsc::sync_channel(QUEUED_BLOCKS);
        thread::scope(|scope| {
            let emitter = thread::Builder::new()
                .spawn_scoped(scope, || encoded.into_iter().try_for_each(emit))?;
            // Sending fails only once emitting has, which has the cause.
            let _ = for_blocks_in_order(seed, blocks, block, move |rows| queue.send(rows));
            emitter.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    }
}
