//! The source's imports point one way.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use syn::{UseTree, visit::Visit};

use crate::harness::read;

/// A module may use only those in earlier rows.
const LAYERS: [&[&str]; 12] = [
    &["platform", "shard"],
    &["rules"],
    &["notation"],
    &["eval"],
    &["search"],
    &["book"],
    &["engine"],
    &["protocol"],
    &["client"],
    &["tournament", "analysis", "training"],
    &["board", "records", "self_play"],
    &["cli"],
];

type Module = Vec<String>;

/// Every path that a file names, from the crate's root. Tests are left out.
struct Paths {
    module: Module,
    found: Vec<Module>,
}

impl Paths {
    fn add(&mut self, path: &[String]) {
        let mut whole = self.module.clone();
        for segment in path {
            match segment.as_str() {
                "crate" => whole.clear(),
                "super" => drop(whole.pop()),
                "self" => {}
                _ => whole.push(segment.clone()),
            }
        }
        self.found.push(whole);
    }

    fn add_tree(&mut self, before: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(before, tree)),
            UseTree::Name(name) => self.add(&with(&name.ident)),
            UseTree::Rename(rename) => self.add(&with(&rename.ident)),
            UseTree::Glob(_) => self.add(before),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.add(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>());
        }
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn read_files(path: &Path, module: Module, files: &mut BTreeMap<Module, Vec<Module>>) {
    if path.is_dir() {
        for entry in path.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = entry.file_stem().unwrap().to_str().unwrap().to_owned();
            match name.as_str() {
                "tests" | "testing" | "main" => {}
                "mod" | "lib" => read_files(&entry, module.clone(), files),
                _ => read_files(&entry, [module.as_slice(), &[name]].concat(), files),
            }
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let mut paths = Paths { module: module.clone(), found: Vec::new() };
        paths.visit_file(&syn::parse_file(&read(path)).unwrap());
        files.insert(module, paths.found);
    }
}

/// Each file with another that it imports.
fn imports() -> BTreeSet<(Module, Module)> {
    let mut files = BTreeMap::new();
    read_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new(), &mut files);
    let file_of = |path: &Module| {
        (0..=path.len()).rev().map(|length| path[..length].to_vec()).find(|file| files.contains_key(file))
    };
    let pairs =
        files.iter().flat_map(|(file, paths)| paths.iter().filter_map(file_of).map(|used| (file.clone(), used)));
    let imports: BTreeSet<_> = pairs.filter(|(file, used)| file != used).collect();
    assert!(imports.contains(&(vec!["search".into(), "node".into()], vec!["search".into(), "table".into()])));
    imports
}

fn shown((file, used): &(Module, Module)) -> String {
    format!("{} uses {}", file.join("/"), used.join("/"))
}

#[test]
fn no_module_imports_from_a_later_layer() {
    let layer = |module: &Module| {
        module.first().map_or(LAYERS.len(), |top| LAYERS.iter().position(|row| row.contains(&top.as_str())).expect(top))
    };
    let is_wrong = |(file, used): &&(Module, Module)| file.first() != used.first() && layer(used) >= layer(file);
    assert_eq!(imports().iter().filter(is_wrong).map(shown).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn no_two_files_import_each_other() {
    let imports = imports();
    let is_mutual = |(file, used): &&(Module, Module)| file < used && imports.contains(&(used.clone(), file.clone()));
    assert_eq!(imports.iter().filter(is_mutual).map(shown).collect::<Vec<_>>(), [""; 0]);
}
