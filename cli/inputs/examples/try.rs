use parlens_inputs::*;
fn main() {
    let a: Vec<_> = std::env::args_os().skip(1).collect();
    let k = a.iter().position(|x| x == "--").unwrap_or(a.len());
    let (i, t) = find(&a[..k].iter().map(Into::into).collect::<Vec<_>>(), a.get(k + 1..).unwrap_or(&[]));
    let r = if std::env::var_os("DRY").is_some() {
        for x in &i {
            if let Input::Source(s) = x {
                println!("{:?} {:?}", s.path, s.flags)
            }
        }
        vec![]
    } else {
        read_all(&i, &Compilers::new(22), 2, |_, _| Ok(()), |_| {})
    };
    let bad: Vec<_> = t.into_iter().chain(r.into_iter().filter_map(Result::err)).collect();
    for t in bad.iter().take(4) {
        eprintln!("{}: {}", t.path.display(), t.cause)
    }
    println!("{} inputs, {} troubles", i.len(), bad.len());
    std::process::exit(if bad.is_empty() { 0 } else { 2 })
}
