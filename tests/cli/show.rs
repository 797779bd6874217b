use crate::Folder;

#[test]
fn bytecode_goes_to_the_output_or_to_a_file() {
    let folder = Folder::with(&[("a.bt", "action eat\ntree main { eat }\ntree other { wait }")]);
    let printed = folder.btc(&["show", "a.bt", "--as", "bytecode"]).out;
    assert!(printed.contains("act eat"), "{printed}");
    assert_eq!(folder.btc(&["show", "a.bt", "--as", "bytecode", "-o", "a.txt"]).out, "");
    assert_eq!(folder.read("a.txt"), printed);
    assert!(!folder.btc(&["show", "a.bt", "--as", "bytecode", "--name", "other"]).out.contains("eat"));
}

#[test]
fn a_failure_leaves_the_output_file_untouched() {
    let folder = Folder::with(&[("a.bt", "tree main { wait }"), ("a.txt", "kept")]);
    assert_eq!(folder.btc(&["show", "a.bt", "--as", "bytecode", "--name", "mane", "-o", "a.txt"]).status, 1);
    assert_eq!(folder.btc(&["show", "a.bt", "--as", "bytecode", "-o", "nowhere/a.txt"]).status, 2);
    assert_eq!(folder.read("a.txt"), "kept");
}
