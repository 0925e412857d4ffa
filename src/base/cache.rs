//! The SQLite file that holds everything derived from git objects. Deleting it loses nothing.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OptionalExtension, Params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{Error, Kind, Result};

/// How long to wait for another process to finish indexing before doing the work in memory.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Cache {
    /// `None` once the file has proved unusable.
    path: RefCell<Option<PathBuf>>,
    connection: RefCell<Option<Connection>>,
}

/// One consistent view of the cache.
pub struct Db<'a> {
    connection: &'a Connection,
    writable: bool,
}

impl Cache {
    pub fn in_memory() -> Self {
        Self { path: RefCell::new(None), connection: RefCell::new(None) }
    }

    pub fn at(path: PathBuf) -> Self {
        Self { path: RefCell::new(Some(path)), connection: RefCell::new(None) }
    }

    /// Runs `work` in one transaction. `work` may run again: under the write lock if the cache is stale, on
    /// an emptied file if the cache is corrupt, and in memory as a last resort.
    pub fn with<T>(&self, work: impl Fn(&Db) -> Result<T>) -> Result<T> {
        let mut writable = false;
        let mut replaced = false;
        loop {
            let error = match self.attempt(writable, &work) {
                Err(error) if error.concerns_cache() => error,
                result => return result,
            };
            if error.kind == Kind::CacheStale {
                writable = true;
                continue;
            }
            self.connection.take();
            let Some(path) = self.path.take() else {
                return Err(Error::failure(error.message));
            };
            if !replaced && error.kind != Kind::CacheBusy && empty(&path).is_ok() {
                self.path.replace(Some(path));
            }
            replaced = true;
        }
    }

    fn attempt<T>(&self, writable: bool, work: &impl Fn(&Db) -> Result<T>) -> Result<T> {
        let mut slot = self.connection.borrow_mut();
        let connection = match &mut *slot {
            Some(connection) => connection,
            empty => empty.insert(open(self.path.borrow().as_deref())?),
        };
        connection.execute_batch(if writable {
            "PRAGMA cache_size = -32768; BEGIN IMMEDIATE"
        } else {
            "BEGIN"
        })?;
        let result = work(&Db { connection, writable });
        // Commit even if `work` failed, to keep what was refreshed. A failed commit does not affect the
        // result.
        if connection.execute_batch("COMMIT").is_err() {
            *slot = None;
        }
        result
    }
}

/// Empties the database in place and under SQLite's lock, because another process may have the file open.
fn empty(path: &Path) -> Result<()> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
    Ok(connection.execute_batch("VACUUM")?)
}

fn open(path: Option<&Path>) -> Result<Connection> {
    let connection = match path {
        Some(path) => {
            if let Some(folder) = path.parent() {
                // If this fails, so does the next line, with the same cause.
                let _ = fs::create_dir_all(folder);
            }
            Connection::open(path)?
        }
        None => Connection::open_in_memory()?,
    };
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(64);
    // Unlike WAL, a rollback journal lets the file be read in a read-only repository.
    connection.execute_batch("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = NORMAL")?;
    Ok(connection)
}

impl Db<'_> {
    /// Runs `update` atomically, unless `subject` was last refreshed with the same value of `wanted`.
    /// `update` receives the previous value.
    pub fn refresh<K>(
        &self,
        subject: &str,
        wanted: &K,
        update: impl FnOnce(Option<K>) -> Result<()>,
    ) -> Result<()>
    where
        K: Serialize + DeserializeOwned + PartialEq,
    {
        let previous = self.note(subject)?;
        if previous.as_ref() == Some(wanted) {
            return Ok(());
        }
        self.require_write()?;
        self.connection.execute_batch("SAVEPOINT refresh")?;
        let result = update(previous).and_then(|()| self.set_note(subject, wanted));
        if result.is_err() {
            self.connection.execute_batch("ROLLBACK TO refresh")?;
        }
        self.connection.execute_batch("RELEASE refresh")?;
        result
    }

    /// Creates a module's tables if they are missing. Fails, so that the cache is rebuilt, if they were made
    /// with another `schema` or other versions of the stemmer and parsers (the crates pinned exactly in
    /// Cargo.toml).
    pub fn define(&self, module: &str, schema: &str) -> Result<()> {
        let pins = include_str!("../../Cargo.toml").lines().filter(|line| line.contains("\"="));
        self.refresh(module, &pins.chain([schema]).collect::<String>(), |previous| match previous {
            None => Ok(self.connection.execute_batch(schema)?),
            Some(_) => Err(Error::new(Kind::Cache, "the cache was made by another build")),
        })
    }

    pub fn note<T: DeserializeOwned>(&self, subject: &str) -> Result<Option<T>> {
        // `Connection::table_exists` would miss a table that another process made while we waited.
        if self.value::<i64>("SELECT 1 FROM sqlite_schema WHERE name = 'notes'", [])?.is_none() {
            return Ok(None);
        }
        let json = self.value::<String>("SELECT value FROM notes WHERE subject = ?", [subject])?;
        json.map(|json| serde_json::from_str(&json).map_err(damaged)).transpose()
    }

    pub fn set_note(&self, subject: &str, value: &impl Serialize) -> Result<()> {
        self.run("CREATE TABLE IF NOT EXISTS notes (subject TEXT PRIMARY KEY, value TEXT)", [])?;
        self.run(
            "REPLACE INTO notes VALUES (?, ?)",
            (subject, serde_json::to_string(value).map_err(damaged)?),
        )
    }

    pub fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.require_write()?;
        self.connection.prepare_cached(sql)?.execute(params)?;
        Ok(())
    }

    /// Runs an `INSERT` and returns the new row's id.
    pub fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        self.run(sql, params)?;
        Ok(self.connection.last_insert_rowid())
    }

    /// Every row, as a tuple.
    pub fn rows<T>(&self, sql: &str, params: impl Params) -> Result<Vec<T>>
    where
        T: for<'r> TryFrom<&'r rusqlite::Row<'r>, Error = rusqlite::Error>,
    {
        let mut statement = self.connection.prepare_cached(sql)?;
        let rows = statement.query_map(params, |row| T::try_from(row))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Maps each row with `read`, which can borrow the row's data instead of copying it.
    pub fn map_rows<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        let mut statement = self.connection.prepare_cached(sql)?;
        Ok(statement.query_map([], read)?.collect::<Result<_, _>>()?)
    }

    /// The first column of the first row.
    pub fn value<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, |row| row.get(0)).optional()?)
    }

    /// The first column of the first row, decoded with [`unpack`].
    pub fn item<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        self.value::<Vec<u8>>(sql, params)?.map(|bytes| unpack(&bytes)).transpose()
    }

    /// The only column of every row, decoded with [`unpack`].
    pub fn items<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.rows(sql, params)?.into_iter().map(|(bytes,): (Vec<u8>,)| unpack(&bytes)).collect()
    }

    fn require_write(&self) -> Result<()> {
        if self.writable { Ok(()) } else { Err(Error::new(Kind::CacheStale, "stale cache")) }
    }
}

/// Serialises a value with a checksum, so that a damaged cache is rebuilt instead of showing corrupt text.
pub fn pack(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(value).map_err(damaged)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

pub fn unpack<T: DeserializeOwned>(packed: &[u8]) -> Result<T> {
    let intact = packed
        .split_last_chunk()
        .filter(|(bytes, sum)| crc32fast::hash(bytes).to_le_bytes() == **sum);
    postcard::from_bytes(intact.ok_or_else(|| damaged("a checksum is wrong"))?.0).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(Kind::Cache, format!("the cache is damaged: {cause}"))
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DatabaseBusy) => {
                Self::new(Kind::CacheBusy, "the cache is locked by another process")
            }
            _ => Self::new(Kind::Cache, format!("the cache failed: {error}")),
        }
    }
}
