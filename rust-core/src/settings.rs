//! The options of one run, with the catalog that they give.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::catalog::{Catalog, TableBuilder, built_in};
use crate::options::Options;

/// Several times the size of the whole built-in catalog.
const MAX_MODEL_FILE_BYTES: u64 = 32 << 20;

#[derive(Default)]
pub struct Settings {
    pub options: Options,
    pub catalog: Catalog,
}

impl Settings {
    /// Reads each source of options in turn. A source has a name, for messages, and a text.
    pub fn read(sources: &[(&str, &[u8])]) -> Result<Self, String> {
        let mut options = Options::default();
        for (name, text) in sources {
            options.apply(text).map_err(|cause| format!("in {name}: {cause}"))?;
        }
        Ok(Self { catalog: read_catalog(&options.models)?, options })
    }
}

pub fn read_catalog(models: &[PathBuf]) -> Result<Catalog, String> {
    if models.is_empty() {
        return Ok(Catalog::default());
    }
    let mut builder = TableBuilder::over(built_in());
    models.iter().try_for_each(|path| add_model_file(&mut builder, path))?;
    Ok(Catalog::with_user_models(builder.finish()))
}

fn add_model_file(builder: &mut TableBuilder, path: &Path) -> Result<(), String> {
    let name = path.display();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_MODEL_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read the model file {name}: {error}"))?;
    if bytes.len() as u64 > MAX_MODEL_FILE_BYTES {
        return Err(format!("the model file {name} is larger than {} MiB", MAX_MODEL_FILE_BYTES >> 20));
    }
    builder.add_file(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| format!("{name}:{error}"))
}
