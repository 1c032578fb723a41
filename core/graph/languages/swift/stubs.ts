import { stubsFor } from '../stub-text';

export const stubs = `
struct String {}
struct Int {}
class Sequence<Element> {
${stubsFor('first last', 'var #: Element')}
var lazy: Array<Element>
${stubsFor('first last min max', 'func #(_ test: (Element, Element) -> Bool) -> Element {}')}
${stubsFor('removeFirst removeLast popLast remove randomElement', 'func #() -> Element {}')}
${stubsFor('filter sorted reversed shuffled prefix suffix drop dropFirst dropLast', 'func #(_ test: (Element, Element) -> Bool) -> Array<Element> {}')}
${stubsFor('forEach contains allSatisfy firstIndex lastIndex removeAll sort', 'func #(_ action: (Element, Element) -> Void) {}')}
${stubsFor('map compactMap', 'func #<Result>(_ change: (Element) -> Result) -> Array<Result> {}')}
func flatMap<Result>(_ change: (Element) -> Array<Result>) -> Array<Result> {}
func enumerated() -> Array<(Int, Element)> {}
func append(_ element: Element) {}
}
class Collection<Element>: Sequence<Element> {}
${stubsFor('Array Set ArraySlice', 'class #<Element>: Collection<Element> {}')}
class Dictionary<Key, Value> {
var keys: Array<Key>
var values: Array<Value>
func removeValue() -> Value {}
}
class Result<Success, Failure> {
var success: (Success) -> Result<Success, Failure>
var failure: (Failure) -> Result<Success, Failure>
func get() -> Success {}
}
`;
