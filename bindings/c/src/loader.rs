//! Where programs come from, and what they are loaded with.

use std::ffi::{c_char, c_void};
use std::io;
use std::path::Path;

use btlang::{FolderLoader, Loader, Program, ProgramBuilder};
use bumpalo::Bump;

use crate::error::{BTL_SYSTEM, Error, attempt};
use crate::foreign::{UserData, btl_free_data, text};
use crate::handle::{borrow_mut, give};
use crate::results::{btl_sink, c_string, with_sink};
use crate::ticking::{BTL_FAILURE, BTL_SUCCESS, btl_status};

/// Modules, settings and a source of files, for `btl_load` and `btl_parse`.
pub struct btl_loader(pub ProgramBuilder<'static>);

impl btl_loader {
    fn change(&mut self, change: impl FnOnce(ProgramBuilder<'static>) -> ProgramBuilder<'static>) {
        self.0 = change(std::mem::replace(&mut self.0, Program::builder()));
    }
}

/// Writes a file's bytes and answers `BTL_SUCCESS`, or answers `BTL_FAILURE` if there is no such file.
/// If it cannot be read, it writes the reason and answers `BTL_ERROR`.
pub type btl_reader =
    Option<unsafe extern "C" fn(data: *mut c_void, path: *const c_char, sink: *mut btl_sink) -> btl_status>;

struct Reader {
    read: unsafe extern "C" fn(*mut c_void, *const c_char, *mut btl_sink) -> btl_status,
    data: UserData,
}

impl Loader for Reader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (arena, path) = (Bump::new(), path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        // C would see another path.
        if path.contains('\0') {
            return Err(io::ErrorKind::NotFound.into());
        }
        // SAFETY: The host has given the function for this data, and the path and the sink outlive the call.
        match with_sink(|sink| unsafe { (self.read)(self.data.pointer(), c_string(&arena, &path), sink) }) {
            (BTL_SUCCESS, bytes) => Ok(bytes),
            (BTL_FAILURE, _) => Err(io::ErrorKind::NotFound.into()),
            (_, reason) => Err(io::Error::other(String::from_utf8_lossy(&reason))),
        }
    }
}

/// One that reads any `.bt` file that the process can.
#[unsafe(no_mangle)]
pub extern "C" fn btl_loader_new() -> *mut btl_loader {
    give(|| Ok(btl_loader(Program::builder())))
}

/// Serves `source` to any file that says `import name`. It usually comes from `btl_host_declarations`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_loader_module(
    loader: *mut btl_loader,
    name: *const c_char,
    source: *const c_char,
) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (loader, name, source) =
            unsafe { (borrow_mut(loader)?, text(name, "`name`")?, text(source, "`source`")?) };
        loader.change(|it| it.module(name, source));
        Ok(())
    })
}

/// Gives a `setting` this value, which is written as in a `.bt` file: `12.5`, `15s` or `"Ely"`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_loader_set(
    loader: *mut btl_loader,
    name: *const c_char,
    value: *const c_char,
) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (loader, name, value) =
            unsafe { (borrow_mut(loader)?, text(name, "`name`")?, text(value, "`value`")?) };
        loader.change(|it| it.set(name, value));
        Ok(())
    })
}

/// Says that a file was renamed, so that saves and reloads take the one for the other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_loader_renamed(
    loader: *mut btl_loader,
    from: *const c_char,
    to: *const c_char,
) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (loader, from, to) = unsafe { (borrow_mut(loader)?, text(from, "`from`")?, text(to, "`to`")?) };
        loader.change(|it| it.renamed(from, to));
        Ok(())
    })
}

/// Takes files from one folder alone, which `..`, absolute paths and symbolic links cannot leave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_loader_folder(loader: *mut btl_loader, folder: *const c_char) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (loader, folder) = unsafe { (borrow_mut(loader)?, text(folder, "`folder`")?) };
        let files = FolderLoader::new(folder)
            .map_err(|error| Error::new(BTL_SYSTEM, format!("cannot load from {folder:?}: {error}")))?;
        loader.change(|it| it.loader(files));
        Ok(())
    })
}

/// Takes files from your function alone, as from an asset pack. Its paths have `/` between their parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_loader_reader(
    loader: *mut btl_loader,
    read: btl_reader,
    data: *mut c_void,
    free_data: btl_free_data,
) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (data, loader) = unsafe { (UserData::new(data, free_data), borrow_mut(loader)?) };
        let read = read.ok_or_else(|| Error::misuse("`read` is null"))?;
        loader.change(|it| it.loader(Reader { read, data }));
        Ok(())
    })
}
