// Prints what go/types says about each call in a project, as the Report of report.ts.
// The argument is the project's folder, and the standard input lists its Go files.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

type place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

type call struct {
	place
	Targets []place `json:"targets"`
}

// A folder's files are checked in three steps, since its tests may import packages that import it.
type folder struct {
	product, tests, externalTests []*ast.File
	checker                       *types.Checker
	pkg                           *types.Package
}

type project map[string]*folder

var (
	positions = token.NewFileSet()
	standard  = importer.ForCompiler(positions, "source", nil)
	info      = &types.Info{
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
)

func (p project) check(name string, files []*ast.File) (*types.Checker, *types.Package) {
	pkg := types.NewPackage(name, "")
	checker := types.NewChecker(&types.Config{Importer: p, Error: func(error) {}}, positions, pkg, info)
	checker.Files(files)
	return checker, pkg
}

func (p project) Import(name string) (*types.Package, error) {
	own := p[name]
	if own == nil {
		if first, _, _ := strings.Cut(name, "/"); strings.Contains(first, ".") {
			return nil, os.ErrNotExist
		}
		return standard.Import(name)
	}
	if own.pkg == nil {
		own.checker, own.pkg = p.check(name, own.product)
	}
	return own.pkg, nil
}

func importPath(dir string) string {
	text, _ := os.ReadFile(path.Join(dir, "go.mod"))
	if match := moduleLine.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	if dir == "." {
		return dir
	}
	return importPath(path.Dir(dir)) + "/" + path.Base(dir)
}

func placeOf(position token.Pos, name string) place {
	at := positions.PositionFor(position, false)
	return place{at.Filename, at.Line, name}
}

// Returns the name that a call calls, and the selector that holds it, if any.
func calleeOf(expr ast.Expr) (*ast.Ident, *ast.SelectorExpr) {
	switch node := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return node, nil
	case *ast.SelectorExpr:
		return node.Sel, node
	case *ast.IndexExpr:
		return calleeOf(node.X)
	case *ast.IndexListExpr:
		return calleeOf(node.X)
	}
	return nil, nil
}

// The standard library's files have absolute paths, and the methods of `error` have none.
func isOwn(object types.Object) bool {
	return filepath.IsLocal(positions.Position(object.Pos()).Filename)
}

// A call through one of the project's interfaces can run the method of each of the project's types that implements it.
func targetsOf(callee *types.Func, selection *types.Selection, concrete []types.Type) []place {
	targets := []place{placeOf(callee.Pos(), callee.Name())}
	if selection == nil || !types.IsInterface(callee.Signature().Recv().Type()) || !isOwn(callee) {
		return targets
	}
	wanted, isInterface := selection.Recv().Underlying().(*types.Interface)
	if !isInterface {
		wanted = callee.Signature().Recv().Type().Underlying().(*types.Interface)
	}
	for _, candidate := range concrete {
		method, _, _ := types.LookupFieldOrMethod(candidate, true, callee.Pkg(), callee.Name())
		if method != nil && types.Implements(candidate, wanted) {
			targets = append(targets, placeOf(method.Pos(), method.Name()))
		}
	}
	return targets
}

// The compiler does not say which function a package's variable holds.
func isUnknown(callee types.Object) bool {
	_, isVariable := callee.(*types.Var)
	return callee == nil || isVariable && callee.Parent() == callee.Pkg().Scope()
}

func main() {
	os.Chdir(os.Args[1])
	list, _ := io.ReadAll(os.Stdin)
	folders, paths, files := project{}, []string{}, []*ast.File{}
	for _, name := range strings.Split(string(list), "\n") {
		isBuilt, _ := build.Default.MatchFile(path.Dir(name), path.Base(name))
		file, err := parser.ParseFile(positions, name, nil, 0)
		if !isBuilt || err != nil || strings.Contains("/"+name, "/testdata/") {
			continue
		}
		paths, files = append(paths, name), append(files, file)
		key := importPath(path.Dir(name))
		if folders[key] == nil {
			folders[key] = &folder{}
		}
		switch own := folders[key]; {
		case strings.HasSuffix(file.Name.Name, "_test"):
			own.externalTests = append(own.externalTests, file)
		case strings.HasSuffix(name, "_test.go"):
			own.tests = append(own.tests, file)
		default:
			own.product = append(own.product, file)
		}
	}
	for name := range folders {
		folders.Import(name)
	}
	for _, own := range folders {
		own.checker.Files(own.tests)
	}
	for name, own := range folders {
		folders.check(name+"_test", own.externalTests)
	}

	var concrete []types.Type
	for _, object := range info.Defs {
		if name, isType := object.(*types.TypeName); isType && !types.IsInterface(name.Type()) {
			concrete = append(concrete, types.NewPointer(name.Type()))
		}
	}
	functions, calls := []place{}, []call{}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if declared, is := node.(*ast.FuncDecl); is && declared.Body != nil {
				functions = append(functions, placeOf(declared.Name.Pos(), declared.Name.Name))
			}
			if called, is := node.(*ast.CallExpr); is {
				name, selector := calleeOf(called.Fun)
				if callee, is := info.Uses[name].(*types.Func); is {
					calls = append(calls, call{placeOf(name.Pos(), name.Name), targetsOf(callee, info.Selections[selector], concrete)})
				} else if name != nil && isUnknown(info.Uses[name]) {
					calls = append(calls, call{placeOf(name.Pos(), name.Name), nil})
				}
			}
			return true
		})
	}
	json.NewEncoder(os.Stdout).Encode(map[string]any{"files": paths, "functions": functions, "calls": calls})
}
