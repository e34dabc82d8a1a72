# Runs SymbolicRegression.jl, which is PySR's search, on a file of laws, judged as BenchmarkRecovery judges Cultivar.
# Usage: pysr_peer.jl LAWS.tsv SET CPU_SECONDS
using Random, SymbolicRegression

cpu() = ccall(:clock, Clong, ()) / 1e6

floats(part) = part isa Int ? Float64(part) : part isa Expr ? Expr(part.head, floats.(part.args)...) : part

"Rows inside the law's ranges, or with some input outside its range."
function sample(formula, inputs, outside)
    fields = split.(split(inputs), ":")
    low, high = ([parse(Float64, field[at]) for field in fields] for at in 2:3)
    half = outside .* (high .- low) ./ 2
    least = ifelse.(low .>= 0, max.(low .- half, low ./ 2), low .- half)
    x = least .+ (high .+ half .- least) .* rand(Xoshiro(Int(outside)), length(low), 1000)
    law = eval(floats(Meta.parse("($(join(first.(fields), ",")),) -> " * replace(formula, "**" => "^"))))
    y = [try Base.invokelatest(law, row...) catch; NaN end for row in eachcol(x)]
    keep = isfinite.(y) .& (vec(any((x .< low) .| (x .> high); dims=1)) .== outside)
    return x[:, keep], y[keep]
end

"The least 1-R² outside the ranges of any formula on the final front."
function miss_outside(formula, inputs, seconds)
    x, y = sample(formula, inputs, false)
    size = sqrt(sum(abs2, y) / length(y))  # its loss is absolute, so the target is brought near 1
    deadline = cpu() + seconds
    options = Options(;
        binary_operators=[+, -, *, /], unary_operators=[square, sqrt, exp, log, sin, cos, tanh], maxsize=30, seed=1,
        early_stop_condition=(loss, _) -> loss < 1e-16 || cpu() > deadline, save_to_file=false, verbosity=0, progress=false,
    )
    found = equation_search(x, y ./ size; options, niterations=10^6, parallelism=:serial, runtests=false)
    x, y = sample(formula, inputs, true)
    return minimum(calculate_pareto_frontier(found)) do member
        values, defined = eval_tree_array(member.tree, x, options)
        defined ? sum(abs2, values .* size .- y) / sum(abs2, y .- sum(y) / length(y)) : Inf
    end
end

laws = filter(law -> law[1] == ARGS[2], split.(readlines(ARGS[1]), "\t"))
foreach(seconds -> miss_outside(laws[1][3:4]..., seconds), (1.0, 5.0))  # compiling is not counted
recovered = count(laws) do (_, name, formula, inputs)
    start = cpu()
    miss = miss_outside(formula, inputs, parse(Float64, ARGS[3]))
    println(name, "\t1-R2 ", round(miss; sigdigits=2), "\t", round(cpu() - start; digits=1), " s")
    flush(stdout)
    miss < 1e-9
end
println("PySR recovered $recovered of $(length(laws))")
