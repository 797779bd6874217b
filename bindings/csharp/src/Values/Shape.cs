using System.Reflection;
using System.Text.RegularExpressions;
using Btlang.Native;

namespace Btlang.Values;

internal enum Kind { Bool, Signed, Unsigned, Single, Double, Duration, Enum, Struct, String, Object }

/// <summary>What one .NET type is to trees.</summary>
internal sealed unsafe class Shape
{
    private static readonly Dictionary<Type, Shape> All = new()
    {
        [typeof(bool)] = new(Kind.Bool, 1, TypeId.Bool),
        [typeof(sbyte)] = new(Kind.Signed, 1, TypeId.I8),
        [typeof(short)] = new(Kind.Signed, 2, TypeId.I16),
        [typeof(int)] = new(Kind.Signed, 4, TypeId.I32),
        [typeof(long)] = new(Kind.Signed, 8, TypeId.I64),
        [typeof(byte)] = new(Kind.Unsigned, 1, TypeId.U8),
        [typeof(ushort)] = new(Kind.Unsigned, 2, TypeId.U16),
        [typeof(uint)] = new(Kind.Unsigned, 4, TypeId.U32),
        [typeof(ulong)] = new(Kind.Unsigned, 8, TypeId.U64),
        [typeof(float)] = new(Kind.Single, 4, TypeId.F32),
        [typeof(double)] = new(Kind.Double, 8, TypeId.F64),
        [typeof(TimeSpan)] = new(Kind.Duration, 8, TypeId.Duration),
        [typeof(string)] = new(Kind.String, 0, TypeId.String),
    };

    public readonly Kind Kind;

    /// <summary>In bytes: of all its numbers together, and of the largest.</summary>
    public readonly int Size, Alignment;

    /// <summary>Why trees cannot have it, if so.</summary>
    public readonly string? Refusal;

    /// <summary>An enum's members, each by its bytes as an unsigned number.</summary>
    public readonly long[] Members = [];

    /// <summary>An enum's members' or a struct's fields'.</summary>
    private readonly string[] names = [];

    /// <summary>The one type of number that it is made of, if any.</summary>
    public readonly uint Number;

    private uint id;

    private Shape(Kind kind, int size, uint id)
    {
        (Kind, Size, Alignment, this.id) = (kind, size, size, id);
        Number = kind switch { Kind.Bool => TypeId.U8, Kind.Duration => TypeId.I64, _ => id };
    }

    private Shape(Type type)
    {
        Name = type.Name.Split('`')[0].Replace("[]", "Array");
        if (type.IsEnum)
        {
            var underlying = Of(Enum.GetUnderlyingType(type));
            (Kind, Size, Alignment, Number, names) = (Kind.Enum, underlying.Size, underlying.Size, underlying.Number, Enum.GetNames(type));
            Members = Array.ConvertAll(names, name => Convert.ToInt64(Enum.Format(type, Enum.Parse(type, name), "X"), 16));
        }
        else if (type.IsPrimitive || type.IsPointer || type == typeof(decimal) || Nullable.GetUnderlyingType(type) != null)
        {
            (Kind, Refusal) = (Kind.Struct, $"trees have nothing like `{Name}`");
        }
        else if (type.IsValueType)
        {
            var fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
            var parts = Array.ConvertAll(fields, field => Of(field.FieldType));
            var misfit = Array.FindIndex(parts, part => part.Kind is Kind.String or Kind.Object || part.Refusal != null);
            (Kind, Size) = (Kind.Struct, parts.Sum(part => part.Size));
            if (misfit >= 0) Refusal = $"its `{NameOf(fields[misfit])}` is no plain number, so make it a class";
            else if (parts.Length == 0) Refusal = "it has no fields";
            else (Alignment, Number) = (parts.Max(part => part.Alignment), parts.All(part => part.Number == parts[0].Number) ? parts[0].Number : TypeId.None);
            if (Number != TypeId.None && parts.All(part => part.Size == Alignment)) names = Array.ConvertAll(fields, NameOf);
        }
        else
        {
            Kind = Kind.Object;
        }
    }

    public string Name { get; private set; } = "";

    public Func<object, byte[]?>? Save { get; set; }

    public Func<byte[], object?>? Restore { get; set; }

    /// <summary>It is given a struct's address, or an object's place among the <see cref="Roots"/>.</summary>
    public Func<IntPtr, string?>? Show { get; set; }

    /// <summary>It is defined when it is first needed, so that it can be named until then.</summary>
    public uint Id => id != TypeId.None ? id : Define();

    public static Shape Of(Type type)
    {
        lock (All) return All.TryGetValue(type, out var shape) ? shape : All[type] = new Shape(type);
    }

    public void Rename(string name)
    {
        lock (All)
        {
            if (id != TypeId.None && name != Name) throw new InvalidOperationException($"The type is in use already, so it cannot become `{name}`.");
            Name = name;
        }
    }

    /// <summary>As other languages would write it, even if it is a property's.</summary>
    private static string NameOf(FieldInfo field) =>
        Regex.Replace(field.Name.TrimStart('<', '_').Split('>')[0], "(?<=[a-z0-9])(?=[A-Z])", "_").ToLowerInvariant();

    private uint Define()
    {
        lock (All)
        {
            if (id != TypeId.None) return id;
            using var texts = new Utf8();
            fixed (IntPtr* first = Array.ConvertAll(names, texts.Add))
            {
                id = Kind switch
                {
                    Kind.Enum => Library.btl_define_enum(texts.Add(Name), first, (nuint)names.Length),
                    Kind.Struct => Definitions.Struct(this, new() { Name = texts.Add(Name), Size = (nuint)Size, Number = Number, Fields = first, FieldCount = (nuint)names.Length }),
                    _ => Definitions.Object(this, texts.Add(Name)),
                };
            }
            return id != TypeId.None ? id : throw Errors.Take();
        }
    }
}
