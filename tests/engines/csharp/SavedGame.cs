// Keeps only what Unity's JsonUtility would: public fields of plain types, in classes marked [Serializable].
using System;
using System.Reflection;

static class SavedGame
{
    public static T Reload<T>(T saved) { return (T)Copy(saved); }

    static object Copy(object value)
    {
        Type type = value.GetType();
        if (type.IsPrimitive) return value;
        if (value is string[]) return ((string[])value).Clone();
        if (!type.IsSerializable || type.IsGenericType) throw new NotSupportedException(type.Name);
        object copy = Activator.CreateInstance(type);
        foreach (FieldInfo field in type.GetFields()) field.SetValue(copy, Copy(field.GetValue(value)));
        return copy;
    }
}
