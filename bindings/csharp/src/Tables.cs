// One table for each number of parameters.

using Btlang.Native;
using Btlang.Values;

namespace Btlang;

public sealed partial class BtProgram
{
    /// <summary>The rule table of that name, with its parameters' types and then its result's. Of several results, pick one as in <c>drive.brake</c>.</summary>
    public Table<A, R> Table<A, R>(string name) => new(this, name);

    /// <inheritdoc cref="Table{A, R}(string)"/>
    public Table<A, B, R> Table<A, B, R>(string name) => new(this, name);

    /// <inheritdoc cref="Table{A, R}(string)"/>
    public Table<A, B, C, R> Table<A, B, C, R>(string name) => new(this, name);

    /// <inheritdoc cref="Table{A, R}(string)"/>
    public Table<A, B, C, D, R> Table<A, B, C, D, R>(string name) => new(this, name);

    /// <inheritdoc cref="Table{A, R}(string)"/>
    public Table<A, B, C, D, E, R> Table<A, B, C, D, E, R>(string name) => new(this, name);

    /// <inheritdoc cref="Table{A, R}(string)"/>
    public Table<A, B, C, D, E, F, R> Table<A, B, C, D, E, F, R>(string name) => new(this, name);

    /// <inheritdoc cref="Table{A, R}(string)"/>
    public Table<A, B, C, D, E, F, G, R> Table<A, B, C, D, E, F, G, R>(string name) => new(this, name);

    /// <inheritdoc cref="Table{A, R}(string)"/>
    public Table<A, B, C, D, E, F, G, H, R> Table<A, B, C, D, E, F, G, H, R>(string name) => new(this, name);
}

/// <inheritdoc/>
public sealed unsafe class Table<A, R> : Table<R>
{
    internal Table(BtProgram program, string name) : base(program, name, [Codec<A>.Id]) { }

    /// <summary>Its result for one row.</summary>
    public R Evaluate(A a) => One(stackalloc[] { V(a) });

    /// <summary>Its results for many, with a column for each parameter.</summary>
    public void Evaluate(ReadOnlySpan<A> a, Span<R> results)
    {
        var rows = stackalloc Value[Rows];
        for (var start = 0; start == 0 || start < results.Length; start += Rows)
        {
            Fill(rows, a, start, results.Length);
            Many(rows, results, start);
        }
    }
}

/// <inheritdoc/>
public sealed unsafe class Table<A, B, R> : Table<R>
{
    internal Table(BtProgram program, string name) : base(program, name, [Codec<A>.Id, Codec<B>.Id]) { }

    /// <summary>Its result for one row.</summary>
    public R Evaluate(A a, B b) => One(stackalloc[] { V(a), V(b) });

    /// <summary>Its results for many, with a column for each parameter.</summary>
    public void Evaluate(ReadOnlySpan<A> a, ReadOnlySpan<B> b, Span<R> results)
    {
        var rows = stackalloc Value[Rows * 2];
        for (var start = 0; start == 0 || start < results.Length; start += Rows)
        {
            Fill(rows, a, start, results.Length);
            Fill(rows + 1, b, start, results.Length);
            Many(rows, results, start);
        }
    }
}

/// <inheritdoc/>
public sealed unsafe class Table<A, B, C, R> : Table<R>
{
    internal Table(BtProgram program, string name) : base(program, name, [Codec<A>.Id, Codec<B>.Id, Codec<C>.Id]) { }

    /// <summary>Its result for one row.</summary>
    public R Evaluate(A a, B b, C c) => One(stackalloc[] { V(a), V(b), V(c) });

    /// <summary>Its results for many, with a column for each parameter.</summary>
    public void Evaluate(ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, Span<R> results)
    {
        var rows = stackalloc Value[Rows * 3];
        for (var start = 0; start == 0 || start < results.Length; start += Rows)
        {
            Fill(rows, a, start, results.Length);
            Fill(rows + 1, b, start, results.Length);
            Fill(rows + 2, c, start, results.Length);
            Many(rows, results, start);
        }
    }
}

/// <inheritdoc/>
public sealed unsafe class Table<A, B, C, D, R> : Table<R>
{
    internal Table(BtProgram program, string name) : base(program, name, [Codec<A>.Id, Codec<B>.Id, Codec<C>.Id, Codec<D>.Id]) { }

    /// <summary>Its result for one row.</summary>
    public R Evaluate(A a, B b, C c, D d) => One(stackalloc[] { V(a), V(b), V(c), V(d) });

    /// <summary>Its results for many, with a column for each parameter.</summary>
    public void Evaluate(ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, ReadOnlySpan<D> d, Span<R> results)
    {
        var rows = stackalloc Value[Rows * 4];
        for (var start = 0; start == 0 || start < results.Length; start += Rows)
        {
            Fill(rows, a, start, results.Length);
            Fill(rows + 1, b, start, results.Length);
            Fill(rows + 2, c, start, results.Length);
            Fill(rows + 3, d, start, results.Length);
            Many(rows, results, start);
        }
    }
}

/// <inheritdoc/>
public sealed unsafe class Table<A, B, C, D, E, R> : Table<R>
{
    internal Table(BtProgram program, string name) : base(program, name, [Codec<A>.Id, Codec<B>.Id, Codec<C>.Id, Codec<D>.Id, Codec<E>.Id]) { }

    /// <summary>Its result for one row.</summary>
    public R Evaluate(A a, B b, C c, D d, E e) => One(stackalloc[] { V(a), V(b), V(c), V(d), V(e) });

    /// <summary>Its results for many, with a column for each parameter.</summary>
    public void Evaluate(ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, ReadOnlySpan<D> d, ReadOnlySpan<E> e, Span<R> results)
    {
        var rows = stackalloc Value[Rows * 5];
        for (var start = 0; start == 0 || start < results.Length; start += Rows)
        {
            Fill(rows, a, start, results.Length);
            Fill(rows + 1, b, start, results.Length);
            Fill(rows + 2, c, start, results.Length);
            Fill(rows + 3, d, start, results.Length);
            Fill(rows + 4, e, start, results.Length);
            Many(rows, results, start);
        }
    }
}

/// <inheritdoc/>
public sealed unsafe class Table<A, B, C, D, E, F, R> : Table<R>
{
    internal Table(BtProgram program, string name) : base(program, name, [Codec<A>.Id, Codec<B>.Id, Codec<C>.Id, Codec<D>.Id, Codec<E>.Id, Codec<F>.Id]) { }

    /// <summary>Its result for one row.</summary>
    public R Evaluate(A a, B b, C c, D d, E e, F f) => One(stackalloc[] { V(a), V(b), V(c), V(d), V(e), V(f) });

    /// <summary>Its results for many, with a column for each parameter.</summary>
    public void Evaluate(ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, ReadOnlySpan<D> d, ReadOnlySpan<E> e, ReadOnlySpan<F> f, Span<R> results)
    {
        var rows = stackalloc Value[Rows * 6];
        for (var start = 0; start == 0 || start < results.Length; start += Rows)
        {
            Fill(rows, a, start, results.Length);
            Fill(rows + 1, b, start, results.Length);
            Fill(rows + 2, c, start, results.Length);
            Fill(rows + 3, d, start, results.Length);
            Fill(rows + 4, e, start, results.Length);
            Fill(rows + 5, f, start, results.Length);
            Many(rows, results, start);
        }
    }
}

/// <inheritdoc/>
public sealed unsafe class Table<A, B, C, D, E, F, G, R> : Table<R>
{
    internal Table(BtProgram program, string name) : base(program, name, [Codec<A>.Id, Codec<B>.Id, Codec<C>.Id, Codec<D>.Id, Codec<E>.Id, Codec<F>.Id, Codec<G>.Id]) { }

    /// <summary>Its result for one row.</summary>
    public R Evaluate(A a, B b, C c, D d, E e, F f, G g) => One(stackalloc[] { V(a), V(b), V(c), V(d), V(e), V(f), V(g) });

    /// <summary>Its results for many, with a column for each parameter.</summary>
    public void Evaluate(ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, ReadOnlySpan<D> d, ReadOnlySpan<E> e, ReadOnlySpan<F> f, ReadOnlySpan<G> g, Span<R> results)
    {
        var rows = stackalloc Value[Rows * 7];
        for (var start = 0; start == 0 || start < results.Length; start += Rows)
        {
            Fill(rows, a, start, results.Length);
            Fill(rows + 1, b, start, results.Length);
            Fill(rows + 2, c, start, results.Length);
            Fill(rows + 3, d, start, results.Length);
            Fill(rows + 4, e, start, results.Length);
            Fill(rows + 5, f, start, results.Length);
            Fill(rows + 6, g, start, results.Length);
            Many(rows, results, start);
        }
    }
}

/// <inheritdoc/>
public sealed unsafe class Table<A, B, C, D, E, F, G, H, R> : Table<R>
{
    internal Table(BtProgram program, string name) : base(program, name, [Codec<A>.Id, Codec<B>.Id, Codec<C>.Id, Codec<D>.Id, Codec<E>.Id, Codec<F>.Id, Codec<G>.Id, Codec<H>.Id]) { }

    /// <summary>Its result for one row.</summary>
    public R Evaluate(A a, B b, C c, D d, E e, F f, G g, H h) => One(stackalloc[] { V(a), V(b), V(c), V(d), V(e), V(f), V(g), V(h) });

    /// <summary>Its results for many, with a column for each parameter.</summary>
    public void Evaluate(ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, ReadOnlySpan<D> d, ReadOnlySpan<E> e, ReadOnlySpan<F> f, ReadOnlySpan<G> g, ReadOnlySpan<H> h, Span<R> results)
    {
        var rows = stackalloc Value[Rows * 8];
        for (var start = 0; start == 0 || start < results.Length; start += Rows)
        {
            Fill(rows, a, start, results.Length);
            Fill(rows + 1, b, start, results.Length);
            Fill(rows + 2, c, start, results.Length);
            Fill(rows + 3, d, start, results.Length);
            Fill(rows + 4, e, start, results.Length);
            Fill(rows + 5, f, start, results.Length);
            Fill(rows + 6, g, start, results.Length);
            Fill(rows + 7, h, start, results.Length);
            Many(rows, results, start);
        }
    }
}
