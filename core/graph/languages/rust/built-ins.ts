const prelude =
  /^(?:std|core|alloc|proc_macro|self|Self|None|Err|String|drop|size_of|size_of_val|align_of|Copy|Send|Sync|Sized|Unpin|Drop|(?:Async)?Fn(?:Mut|Once)?|ToOwned|ToString|Clone|Default|(?:Partial)?(?:Eq|Ord)|AsMut|From|TryFrom|TryInto|FromIterator|Extend|Future|IntoFuture|[iu](?:8|16|32|64|128|size)|f(?:32|64)|bool|char|str)$/;

/** A macro may come from any crate through `#[macro_use]`, so none is known to be undeclared. */
export const isBuiltIn = (name: string) => prelude.test(name) || name.endsWith('!');

/** The members of the traits in `plainTraits`, of those that every type has, and of the wrappers. */
export const universalMembers =
  /^(?:clone|clone_from|to_owned|to_string|into|try_into|from|try_from|borrow|borrow_mut|type_id|default|fmt|eq|ne|cmp|partial_cmp|[lg][te]|min|max|clamp|hash|serialize|deserialize|source|drop|from_str|as_ref|as_mut|deref|deref_mut|into_inner|into_owned|get_ref|get_mut|to_mut)$/;

export const plainTraits =
  /^(?:Debug|Display|Clone|Copy|Default|(?:Partial)?(?:Eq|Ord)|Hash|Serialize|Deserialize|Error|Drop|(?:Try)?From|Into|FromStr|As(?:Ref|Mut)|Borrow|Deref(?:Mut)?|Send|Sync)$/;
