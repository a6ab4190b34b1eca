// Sends the component Unity's messages, in Unity's order, while a character falls. Prints each scene's landings.
using System;
using System.Globalization;
using System.Reflection;
using System.Threading;
using CharacterModules;
using UnityEngine;

class Scenes
{
    const float FixedStep = 0.02f, Frame = 1 / 144f;

    readonly GameObject character = new GameObject();
    readonly Collider floor = new GameObject().AddComponent<Collider>();
    readonly CharacterController controller;
    readonly Rigidbody body;
    readonly FallDamage fall;
    readonly bool movesInUpdate;
    float speed;

    float Y
    {
        get { return character.transform.position.y; }
        set { character.transform.position.y = value; }
    }

    Scenes(string kind, string name, float height)
    {
        Console.Write("\n= " + kind + " " + name);
        movesInUpdate = kind == "Update";
        if (kind == "Rigidbody") body = character.AddComponent<Rigidbody>();
        else controller = character.AddComponent<CharacterController>();
        character.AddComponent<Collider>();
        fall = character.AddComponent<FallDamage>();
        fall.landed.AddListener((share, lethal) => Console.Write(lethal ? " lethal" : " " + share));
        Physics.waterLevel = -1;
        Y = height;
        foreach (string message in new[] { "Reset", "Awake", "OnEnable" }) Send(message);
        Play(0.1f, height);
    }

    void Send(string message, params object[] values)
    {
        typeof(FallDamage).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(fall, values);
    }

    void Move(float ground, float slowest)
    {
        speed = Math.Max(speed - 9.81f * Time.deltaTime, -slowest);
        Y = Math.Max(Y + speed * Time.deltaTime, ground);
        if (controller != null) controller.isGrounded = Y == ground;
        if (Y > ground) return;
        var up = new Vector3(0, 1, 0);
        if (controller != null)
            Send("OnControllerColliderHit", new ControllerColliderHit { normal = up, collider = floor });
        else if (!body.asleep)
            Send("OnCollisionEnter", new Collision { collider = floor, relativeVelocity = new Vector3(0, -speed, 0) });
        speed = 0;
    }

    Scenes Play(float seconds = 6, float ground = 0, float slowest = 55)
    {
        for (float time = 0, simulated = 0; time < seconds; time += Frame)
        {
            for (Time.deltaTime = FixedStep; simulated < time; simulated += FixedStep)
            {
                if (controller != null && !movesInUpdate) Move(ground, slowest);
                Send("FixedUpdate");
                if (body != null) Move(ground, slowest);
            }
            Time.deltaTime = Frame;
            if (movesInUpdate) Move(ground, slowest);
            Send("LateUpdate");
        }
        return this;
    }

    Scenes Then(Action<Scenes> change)
    {
        change(this);
        return this;
    }

    static void Main()
    {
        Thread.CurrentThread.CurrentCulture = CultureInfo.InvariantCulture;
        var menu = (AddComponentMenu)Attribute.GetCustomAttribute(typeof(FallDamage), typeof(AddComponentMenu));
        Console.Write("= menu " + menu.componentMenu + "\n= fields");
        foreach (FieldInfo field in typeof(FallDamage).GetFields()) Console.Write(" " + field.Name);
        foreach (string kind in new[] { "Update", "FixedUpdate", "Rigidbody" })
        {
            new Scenes(kind, "fall", 12).Play();
            new Scenes(kind, "deadly", 30).Play();
            new Scenes(kind, "glide", 12).Play(slowest: 5);
            new Scenes(kind, "water", 50).Then(s => Physics.waterLevel = 0.1f).Play();
            new Scenes(kind, "hay", 50).Then(s => s.fall.noFallDamageLayers = 1 << (s.floor.gameObject.layer = 9)).Play();
            new Scenes(kind, "teleport-down", 50).Play(2).Then(s => s.Y = 0).Play();
            new Scenes(kind, "teleport-up", 0).Then(s => s.Y = 12).Play();
            new Scenes(kind, "reset", 50).Play(2).Then(s => { s.Y = 12; s.speed = 0; s.fall.ResetFall(); }).Play();
            new Scenes(kind, "asleep", 0).Then(s => { if (s.body != null) s.body.asleep = true; }).Play(1)
                .Then(s => { if (s.body != null) s.body.asleep = false; }).Play(1);
        }
    }
}
