pub type Guest {
  Friend(name: String)
  Crowd(size: Int)
}

@external(erlang, "io", "put_chars")
fn print(text: String) -> Nil

@external(erlang, "erlang", "integer_to_binary")
fn digits(number: Int) -> String

fn greeting(guest: Guest) -> String {
  case guest {
    Friend(name:) -> "Hello, " <> name
    Crowd(size:) -> "Hello, all " <> digits(size)
  }
}

fn each(items: List(a), action: fn(a) -> Nil) -> Nil {
  case items {
    [] -> Nil
    [first, ..rest] -> {
      action(first)
      each(rest, action)
    }
  }
}

pub fn main() {
  let assert <<size:4, _:bits>> = <<0xC0>>
  use guest <- each([Friend("Zoë"), Crowd(size)])
  print(greeting(guest) <> "\n")
}
